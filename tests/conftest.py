from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def data():
    """The folder of published records, which is kept outside the project."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the published records in ../shared/data are absent")
    return SHARED / "data"


@pytest.fixture(scope="session")
def one_way():
    """Two logistic maps, of which the first drives the second."""
    x, y = np.full(600, 0.4), np.full(600, 0.2)
    for t in range(1, 600):
        x[t] = 3.8 * x[t - 1] * (1 - x[t - 1])
        y[t] = y[t - 1] * (3.7 - 3.7 * y[t - 1] - 0.2 * x[t - 1])
    x.flags.writeable = y.flags.writeable = False
    return SimpleNamespace(driver=x, response=y)
