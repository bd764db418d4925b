"""Generated data with a known answer, and with the nuisances of a real record."""

from __future__ import annotations

import numpy as np
import pandas as pd

WEEKS = 416


def demo_table() -> pd.DataFrame:
    """Eight years of weekly counts, in which algae drive grazers two weeks later.

    Both are chaotic logistic maps. They share a yearly season, are measured with noise, and
    have a gap.
    """
    algae, grazers = np.full(WEEKS, 0.4), np.full(WEEKS, 0.2)
    for t in range(1, WEEKS):
        algae[t] = 3.9 * algae[t - 1] * (1 - algae[t - 1])
        grazers[t] = grazers[t - 1] * (3.8 - 3.8 * grazers[t - 1] - 0.35 * algae[max(t - 2, 0)])
    season = 0.25 * (1 + np.sin(2 * np.pi * np.arange(WEEKS) * 7 / 365.25))
    noise = 0.01 * np.random.default_rng(0).normal(size=(2, WEEKS))
    counts = np.round([[900], [60]] * (np.array([algae, grazers]) + season + noise), 1)
    counts[1, 250:262] = np.nan
    dates = pd.date_range("2016-01-04", periods=WEEKS, freq="7D")
    return pd.DataFrame({"date": dates, "algae": counts[0], "grazers": counts[1]})
