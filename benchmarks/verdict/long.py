"""Time and memory of one verdict on a million points: `python -m benchmarks.verdict.long`."""

import resource
import time

import numpy as np
from scipy.signal import lfilter

import whodrives as wd

if __name__ == "__main__":
    n = 1_000_000
    noise = np.random.default_rng(0).standard_normal((2, n))
    season = np.sin(2 * np.pi * np.arange(n) / 24)
    x = lfilter([1], [1, -0.6], noise[0])
    # Too weak a link to show in any short part of the record.
    y = lfilter([1], [1, -0.5], 0.01 * np.roll(x, 3) + noise[1])
    wd.direction(x[:500], y[:500])
    start, cpu = time.perf_counter(), time.process_time()
    print(wd.direction(x + season, y + season).summary)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    seconds = (
        f"{time.perf_counter() - start:.0f} s ({time.process_time() - cpu:.0f} s of processor)"
    )
    print(f"{seconds}, {peak:.2f} GB at the peak")
