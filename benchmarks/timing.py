"""Timing on a noisy machine."""

from time import perf_counter


def fastest(call, budget=2.0):
    """The least time of a few calls, after one to warm up, and what the call returns.

    A call that takes much longer than the budget is not repeated.
    """
    times, started = [], perf_counter()
    while len(times) < 3 or (perf_counter() - started < budget and len(times) < 200):
        before = perf_counter()
        value = call()
        times.append(perf_counter() - before)
        if sum(times) > 4 * budget:
            break
    return min(times), value
