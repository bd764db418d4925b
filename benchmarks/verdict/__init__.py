"""How often the verdict is right, beside the methods in use: `python -m benchmarks.verdict`."""
