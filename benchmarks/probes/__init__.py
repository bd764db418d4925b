"""Probes: small inputs whose result changes when a threshold of the engine is halved or doubled."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np

import whodrives as wd
from benchmarks.probes.inputs import record_of
from whodrives.causal import settings, terms
from whodrives.causal.answers.reading import orientation_of
from whodrives.causal.effects import settings as effects
from whodrives.causal.engine import Findings, investigate
from whodrives.causal.evidence import covariances, shapes, states
from whodrives.causal.orient import decide
from whodrives.causal.question import Question
from whodrives.errors import InputError
from whodrives.runtime.executors import Runner
from whodrives.runtime.threads import one_blas_thread
from whodrives.series import outliers, season

FILE = Path(__file__).parents[2] / "tests" / "causal" / "probes.json"
MODULES = {
    "outliers": outliers, "season": season, "terms": terms, "settings": settings,
    "covariances": covariances, "shapes": shapes, "states": states, "effects": effects,
}  # fmt: skip
THRESHOLDS = [
    f"{label}.{name}"
    for label, module in MODULES.items()
    for name, value in vars(module).items()
    if name.isupper() and not name.startswith("_") and isinstance(value, int | float | dict)
]
FACTORS = (0.5, 2)
ACCOUNTS_PROBE = "accounts 0"
"""No record, but random probabilities of the accounts, for the thresholds of the verdict."""
EFFECTS = "effects of "
"""A probe whose name begins so is for the sizes, curves and power of its first pair."""
TOLERANCE = 0.005
"""Of a result on another processor. A change must be several times this to count as noticed."""


def summary(probe: str) -> list[float]:
    """A few sums over all that the engine made of a probe."""
    if probe == ACCOUNTS_PROBE:
        drawn = np.log(np.random.default_rng(0).dirichlet([1] * 5, 1000))
        verdicts = [decide(odds, two_way=bool(n % 2)).verdict for n, odds in enumerate(drawn)]
        return [verdicts.count(one) for one in ("x->y", "both", "synchronized", "unclear")]
    try:
        with one_blas_thread():
            if probe.startswith(EFFECTS):
                sums = _effect_sums(probe.removeprefix(EFFECTS))
            else:
                found = investigate(record_of(probe), Question(), Runner(workers=1))
                sums = _search_sums(found) + _evidence_sums(found)
    except InputError:
        return []
    return np.nan_to_num(sums).round(4).tolist()


def _search_sums(found: Findings) -> list[float]:
    panel, pairs, ways = found.prepared.panel, found.pairs, found.ways
    verdicts = [orientation_of(found, pair).verdict for pair in found.evidence]
    return [
        panel.timeline.stride, panel.timeline.reach, len(found.copies),
        len(found.models.background.factors),
        sum(len(one.glitches) + one.evened for one in found.prepared.cleaned.values()),
        len(ways) / 100,
        *(panel.traits[name].sum() for name in ("order", "needed", "degree", "spent", "clockwork")),
        np.log1p(panel.traits["periods"]).sum(), sum(map(len, found.models.terms.values())),
        np.arcsinh(pairs.direct).sum(), np.arcsinh(ways["lagged"].clip(0)).sum(),
        np.arcsinh(ways["same_step"].clip(0)).sum(), 10 * ways["same_step_gain"].sum(),
        (ways["last_lag"] - ways["first_lag"])[ways["chosen"]].sum(), len(verdicts),
        verdicts.count("unclear"), verdicts.count("both"),
    ]  # fmt: skip


def _evidence_sums(found: Findings) -> list[float]:
    named = [
        item
        for one in found.evidence.values()
        for side in vars(one).values()
        for item in side.items()
    ]
    kinds = "neighbours", "Granger test", "skew lead", "collider", "two-way links", "first delay"
    return [sum(abs(value) for name, value in named if kind in name) for kind in kinds]


def _effect_sums(probe: str) -> list[float]:
    record = record_of(probe)
    x, y = record.values[:2, record.runs >= 0]
    groups = record.runs[record.runs >= 0]
    found = wd.direction(x, y, groups=groups, workers=1)
    curve = wd.response(x, y, groups=groups, horizon=min(len(x) // (groups.max() + 1) // 5, 250))
    arrow = found.forward
    return [
        arrow.sign, np.log(arrow.slope_high - arrow.slope_low), np.log(found.detectable),
        np.log(np.sum(curve.high - curve.low)), np.log(np.sum(curve.shape.high - curve.shape.low)),
    ]  # fmt: skip


def changed(probe: str, threshold: str, factor: float) -> list[float]:
    """The summary with one threshold scaled, or all the weights of one table."""
    label, name = threshold.split(".")
    value = getattr(MODULES[label], name)
    if isinstance(value, dict):
        scaled = mock.patch.dict(value, {key: factor * weight for key, weight in value.items()})
    else:  # A whole number stays whole.
        scaled = mock.patch.object(MODULES[label], name, type(value)(value * factor))
    with scaled, _afresh(), np.errstate(all="ignore"):
        try:
            return summary(probe)
        except (ValueError, IndexError):  # as for a share above 1
            return []


@contextmanager
def _afresh() -> Iterator[None]:
    """What was kept under other thresholds must not be used, inside or afterwards."""

    def forget():
        for function in (*vars(terms).values(), *vars(season).values()):
            getattr(function, "cache_clear", lambda: None)()

    forget()
    try:
        yield
    finally:
        forget()


def agree(first: list[float], second: list[float], tolerance: float = TOLERANCE) -> bool:
    return len(first) == len(second) and np.allclose(first, second, rtol=tolerance, atol=tolerance)
