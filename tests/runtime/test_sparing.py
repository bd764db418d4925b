import numpy as np
import pytest

import whodrives as wd
from whodrives.runtime.sparing import few_kernels, sparing_kernels

SPARED = ("nested._search", "libraries._from_list", "lookup.weigh", "lookup.shifted_moments")
JOBS = {
    "dimension": lambda x, y: wd.choose_embedding(y).curves[-1].y,
    "shifts": lambda x, y: wd.surrogate_test(x, y, null="shift", n_surrogates=19, rng=0).surrogates,
    "libraries": lambda x, y: wd.convergence(x, y, n_samples=5, rng=0).skill,
}


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_few_kernels_give_the_same_values_without_the_special_ones(job, one_way, monkeypatch):
    pair = np.array([one_way.driver, one_way.response]).round(2)
    gappy = np.where(np.arange(pair.shape[1]) % 97, pair, np.nan)
    expected = job(*gappy)
    for name in SPARED:
        monkeypatch.setattr(f"whodrives.neighbors.{name}", None)
    with few_kernels():
        np.testing.assert_allclose(job(*gappy), expected, atol=1e-12)
    assert not sparing_kernels()
