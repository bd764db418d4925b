"""Properties of one attractor."""
