import numpy as np

import whodrives as wd
from whodrives.inference import direction


def test_threads_that_share_each_series_change_nothing(monkeypatch):
    x, noise = np.random.default_rng(0).normal(size=(2, 13_000))
    y = 0.3 * np.roll(x, 2) + noise
    apart = wd.direction(x, y, workers=1)
    monkeypatch.setattr(direction, "LONG", 1000)
    assert wd.direction(x, y, workers=2).to_dict() == apart.to_dict()
