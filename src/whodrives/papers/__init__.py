"""The two papers' experiments, run again, with each claim set beside what was measured."""
