import numpy as np
import pytest
from scipy.stats import ttest_rel
from statsmodels.stats.oneway import anova_oneway

from whodrives.causal.answers.mean_course import mean_over_subjects
from whodrives.studies import anova


@pytest.mark.parametrize("unit", [1, 1e-100])
def test_independent_conditions_get_welchs_test(unit):
    rng = np.random.default_rng(0)
    groups = [rng.normal(0.3 * n, n, size=(4 + 3 * n, 1)) for n in (1, 2, 3)]
    ours = anova.independent([mean_over_subjects(unit * group) for group in groups])
    assert ours[0] == pytest.approx(anova_oneway([group[:, 0] for group in groups]).pvalue)


@pytest.mark.parametrize("unit", [1, 1e-100])
def test_two_repeated_conditions_get_the_paired_t_test(unit):
    values = np.random.default_rng(0).normal(size=(12, 3))
    ours = anova.repeated(unit * values, "aaaaaabbbbbb", [*range(6)] * 2)
    assert ours == pytest.approx(ttest_rel(values[:6], values[6:]).pvalue)
