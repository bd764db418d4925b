"""What the shapes of the errors' distributions say of a link within one step.

If x drives y, what x leaves of y is independent of x, and each is further from a normal
distribution than their mixtures are (Shimizu et al. 2006; Hyvärinen and Smith 2013). And two
causes of one effect depend on each other more once it is known (Spirtes and Glymour 1991).
"""

from __future__ import annotations

from math import sqrt

import numpy as np

from whodrives.arrays import Floats
from whodrives.causal.evidence.scales import Measured, Named, signed_log
from whodrives.causal.panel import Channel, Panel
from whodrives.causal.select import conditioning_sets
from whodrives.regression.kernel import scatter

MOST_NEIGHBOURS = 3
"""Of each series. Every subset of them is tried as its causes."""
FARTHEST = 4.0
"""A third moment of values beyond so many standard deviations would be one value's alone."""
_SAMPLE = 10_000


def measure(
    panel: Panel, ends: tuple[int, int], neighbours: tuple[list[int], list[int]]
) -> Measured:
    """The evidence of x -> y, of y -> x, and on the pair."""
    nearest = [some[:MOST_NEIGHBOURS] for some in neighbours]
    numbers = list(dict.fromkeys([*ends, *nearest[0], *nearest[1]]))
    news = panel.view(ends, Channel.NEWS)
    rows = np.flatnonzero(news[0] * news[1])
    rows = rows[scatter(len(rows), _SAMPLE)]
    errors, levels = (
        _unit(panel.view(numbers, c)[:, rows]) for c in (Channel.ERROR, Channel.LEVEL)
    )
    places = [[numbers.index(number) for number in some] for some in nearest]
    forward: Named = {}
    backward: Named = {}
    sides = _long_sides(errors, levels)
    for name, values in ("errors", errors), ("levels", levels):
        gains = [_shape_gain(values, way, places[way]) for way in (0, 1)]
        for way, named in enumerate((forward, backward)):
            named |= _one_way(name, values[way], values[1 - way], sides[way])
            named[f"non-Gaussian shape: {name}, negentropy lead"] = signed_log(
                len(rows) * (gains[1 - way] - gains[way])
            )
    correlations = errors @ errors.T / max(len(rows), 1)
    for way, named in enumerate((forward, backward)):
        changes = [
            sqrt(len(rows)) * _opened(correlations, way, 1 - way, third)
            for third in places[1 - way]
        ]
        named["other series: collider at the response"] = signed_log(max([0.0, *changes]))
        named["other series: path through the response"] = signed_log(-min([0.0, *changes]))
    shared = {
        "same step: same-step correlation": abs(correlations[0, 1]),
        "other series: triangles": np.log1p(len({*neighbours[0]} & {*neighbours[1]})),
    }
    return forward, backward, shared


def _unit(rows: Floats) -> Floats:
    """Each row with mean 0 and variance 1; a constant one as zeros."""
    count = max(rows.shape[-1], 1)
    centred = rows - rows.sum(axis=-1, keepdims=True) / count
    return centred / np.sqrt(np.vecdot(centred, centred) / count + 1e-12)[..., None]


def _long_sides(errors: Floats, levels: Floats) -> Floats:
    """For each series, from -1 to 1: how surely its shocks are skewed down or up.

    Linked series are mostly skewed alike, so together they tell the side more surely. The levels
    count for less than the errors, since their rows repeat each other.
    """
    count, rows = errors.shape
    near = np.clip([errors, levels], -FARTHEST, FARTHEST)
    skews = [1, 0.5] @ np.vecdot(near * near, near)
    return np.tanh(np.sign(levels @ levels.T) @ skews / sqrt(6 * count * max(rows, 1)))


def _one_way(name: str, driver: Floats, response: Floats, side: float) -> Named:
    rows = max(len(driver), 1)
    correlation = driver @ response / rows
    x, y, rest = np.clip(
        [driver, np.sign(correlation) * response, _unit(response - correlation * driver)],
        -FARTHEST,
        FARTHEST,
    )
    skew, tails = x * x @ x / rows, 1 - np.abs(x).sum() / rows / sqrt(2 / np.pi)
    size, rest_size = _unit(np.abs([x, rest]))
    bend_x, bend_y = _unit(np.sqrt(1 + np.square([x, y])))
    # Each row is a series of products whose mean is 0 if the driver and the rest are independent.
    products = np.array(
        [
            size * rest_size,
            x * rest_size,
            size * rest,
            x * y * (x - y),
            x * np.tanh(y) - y * np.tanh(x),
            y * bend_x - x * bend_y,
        ]
    )
    scores = products.sum(axis=1) / np.sqrt(np.vecdot(products, products) + 1e-12)
    return {
        f"non-Gaussian shape: {name}, skew": signed_log(3 * abs(skew)),
        f"non-Gaussian shape: {name}, tails": signed_log(20 * tails),
        f"non-Gaussian shape: {name}, sizes go together": signed_log(scores[0]),
        f"non-Gaussian shape: {name}, rest depends on driver": signed_log(
            scores[1:3] @ scores[1:3]
        ),
        f"non-Gaussian shape: {name}, skew lead": signed_log(scores[3] * side),
        f"non-Gaussian shape: {name}, tail lead": signed_log(scores[4]),
        f"non-Gaussian shape: {name}, robust skew lead": signed_log(scores[5] * side),
    }


def _shape_gain(values: Floats, target: int, neighbours: list[int]) -> float:
    """How much further from normal a series' rest is once the pair's other series is a cause.

    Which neighbours are its causes is not known, so each side takes the set that suits it best.
    """
    gram = values @ values.T + 1e-6 * np.eye(len(values))
    sets = list(conditioning_sets(neighbours))
    filters = np.zeros((2, len(sets), len(values)))
    filters[..., target] = 1
    for rows, partner in zip(filters, ([], [1 - target]), strict=True):
        for row, causes in zip(rows, ([*partner, *some] for some in sets), strict=True):
            if causes:
                row[causes] = -np.linalg.solve(gram[causes][:, causes], gram[causes, target])
    without, with_ = _negentropy(_unit(filters @ values)).max(axis=1)
    return float(with_ - without)


def _negentropy(values: Floats) -> Floats:
    """Of rows with variance 1, by the approximation of Hyvärinen (1998), equation 13."""
    count = max(values.shape[-1], 1)
    bell = np.exp(-0.5 * values * values)
    odd, even = np.vecdot(values, bell) / count, bell.sum(axis=-1) / count - sqrt(0.5)
    return 36 / (8 * sqrt(3) - 9) * odd**2 + 24 / (16 * sqrt(3) - 27) * even**2


def _opened(correlations: Floats, first: int, middle: int, last: int) -> float:
    """How much more the two ends of a path correlate once its middle is known."""
    ends, a, b = correlations[first, last], correlations[first, middle], correlations[middle, last]
    return float(abs(ends - a * b) / sqrt((1.001 - a * a) * (1.001 - b * b)) - abs(ends))
