"""Speed and accuracy, measured. Run one with `python -m benchmarks.NAME`."""
