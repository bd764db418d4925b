"""The parts of a verdict: work on each series, work on a pair, and the rule."""
