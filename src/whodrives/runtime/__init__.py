"""Running work: compiled kernels, threads, progress and safe output."""
