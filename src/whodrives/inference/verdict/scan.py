"""The scan over lags: do the response's forecast errors go with the driver, at any delay?

Each test is a studentized sum of products of channels, a generalized covariance measure (Shah
and Peters 2020). One Fourier transform gives it at every lag, and the distant lags are its null.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whodrives.arrays import Floats
from whodrives.inference.verdict.channels import Channels
from whodrives.inference.verdict.pvalues import against_shifts, harmonic_mean

# Weight, the response's channels, the driver's channels.
MEAN_TESTS = (
    (2, [0], [0]),
    (2, [0], [1]),
    (2, [0], [2]),
    (2, [0], [2, 3, 4]),
    (2, [0, 1, 2], [2, 3, 4]),
    (1, [1, 2], [2]),
    (1, [0], [3]),
)
SPREAD_TESTS = ((1, [3], [2]), (1, [3], [3]), (1, [3], [5]))
TESTS = MEAN_TESTS + SPREAD_TESTS
WEIGHTS = np.array([weight for weight, _, _ in TESTS], dtype=np.float64)
# The tests whose driver channel is white, so that their evidence adds up over a run of lags.
SUMMED = (0, 1, 9)
WINDOWS = (2, 4, 8)
MOST_LAGS = 50_000


@dataclass(frozen=True, eq=False)
class Scan:
    """P-values of one direction, each for one lag or one run of lags alone."""

    single: Floats
    """(tests, lags from 0 to the reach)."""
    summed: Floats
    """(summed tests, windows that start at lag 1)."""

    @property
    def by_lag(self) -> Floats:
        """The harmonic mean over the tests, at each lag."""
        return WEIGHTS.sum() / (WEIGHTS @ (1 / self.single))

    @property
    def lagged(self) -> float:
        """The harmonic mean over all tests of the driver's past."""
        at_one_lag = harmonic_mean(self.by_lag[1:], self._lag_weights)
        return harmonic_mean([at_one_lag, harmonic_mean(self.summed)], [3, 1])

    @property
    def best_lag(self) -> int:
        """The lag, 1 or more, that adds most to the evidence."""
        return 1 + int(np.argmax(self._lag_weights / self.by_lag[1:]))

    @property
    def _lag_weights(self) -> Floats:
        """Short delays are the likeliest, but every delay gets a share."""
        lags = np.arange(1, self.single.shape[1])
        return 1 / lags**2 + 0.3 / len(lags)


def scan_lags(driver: Channels, response: Channels, reach: int) -> Scan:
    """Test the lags from 0 to `reach`."""
    squares = _squared_scores(driver.as_driver, response.as_response)
    far = slice(reach + 1, squares.shape[-1] - reach)
    statistics = [squares[np.ix_(rows, columns)].sum(axis=(0, 1)) for _, rows, columns in TESTS]
    single = [
        against_shifts(statistic[: reach + 1], statistic[far], len(rows) * len(columns))
        for statistic, (_, rows, columns) in zip(statistics, TESTS, strict=True)
    ]
    summed = [
        [against_shifts(sums[1], sums[far], width) for width, sums in _running(statistics[test])]
        for test in SUMMED
    ]
    return Scan(np.array(single), np.array(summed))


def correlate(response: Floats, driver: Floats) -> Floats:
    """Sums of `response[i, t] * driver[j, t - lag]` round a circle, as (i, j, lag)."""
    length = _fast_length(response.shape[1])
    behind = np.fft.rfft(driver, length).conj()
    rows = (np.fft.irfft(np.fft.rfft(row, length) * behind, length) for row in response)
    # A long record has more distant lags than a null needs.
    return np.array([sums[:, :MOST_LAGS].copy() for sums in rows])


def _squared_scores(driver: Floats, response: Floats) -> Floats:
    """Squared sums of products over their variance, which allows for shared bursts of noise."""
    overlap = correlate(np.sign(response[:1] ** 2), np.sign(driver[2:3] ** 2))
    variance = correlate(response**2, driver**2)
    np.maximum(variance, np.maximum(0.8 * overlap, 5), out=variance)
    return correlate(response, driver) ** 2 / variance


def _running(statistic: Floats) -> list[tuple[int, Floats]]:
    """For each window, the statistic summed over that many lags from each lag on."""
    total = np.cumsum(np.r_[0, statistic, statistic[: max(WINDOWS)]])
    return [(width, np.maximum(total[width:] - total[:-width], 0)) for width in WINDOWS]


def _fast_length(length: int) -> int:
    """A length at most an eighth longer that has only small factors."""
    unit = 1 << max(0, length.bit_length() - 4)
    return -(-length // unit) * unit
