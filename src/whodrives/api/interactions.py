"""Interaction strengths that change with the state."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from whodrives.api.causal import network
from whodrives.api.request import Forbidden, as_links
from whodrives.causal.answers.network import Network
from whodrives.dynamics.smap import check_pairs
from whodrives.errors import InputError
from whodrives.io import load
from whodrives.io.names import find
from whodrives.verbs.forecast import check_theta
from whodrives.verbs.interactions import Interactions, interactions_of

_MAX_DELAY = 3
"""An S-map steps from one state to the next, so a link with a long delay is no part of it."""


def interactions(
    table: Any,
    links: Network | Forbidden = None,
    *,
    theta: float | None = None,
    groups: ArrayLike | None = None,
    workers: int | None = None,
) -> Interactions:
    """The strength of each link at each time, and the system's local stability.

    Each series gets an S-map on its own last values and its drivers. It assumes that these make up
    the state, and takes the series as they are, season and all. Slopes are local means, and so
    vary less than the true ones. Its time grows as the square of the length.

    Args:
        table: a path, a DataFrame, a dict of series or a (time, series) array.
        links: a `Network`, or (driver, response) pairs of names that act in one step. By default
            they are those of `network`, with delays of up to 3 steps.
        theta: how local the S-maps are; by default the best for each series.
        groups: the replicate of each row.
        workers: threads.

    Returns:
        The `strengths` of the `links` at the `times`, in the data's units; the same as `matrices`;
        and the modulus of the leading `eigenvalue`.

    Examples:
        >>> import numpy as np, whodrives as wd
        >>> prey, rival = np.full((2, 400), 0.4)
        >>> for t in range(399):
        ...     rival[t + 1] = 3.8 * rival[t] * (1 - rival[t])
        ...     prey[t + 1] = prey[t] * (3.6 - 3.6 * prey[t] - 0.2 * rival[t])
        >>> found = wd.interactions({"prey": prey, "rival": rival}, [("rival", "prey")])
        >>> round(float(np.nanmedian(found.strengths[:, 0] / prey)), 1)
        -0.2

    References:
        - [Deyle et al. (2016)](bibliography.md)
        - [Ushio et al. (2018)](bibliography.md)
    """
    theta = None if theta is None else check_theta(theta)
    record = load(table, measured=True, groups=groups)
    states = np.isfinite(record.values).sum(axis=1).max()
    check_pairs(states, states)
    if links is None:
        links = network(replace(record, finer=None), max_delay=_MAX_DELAY, workers=workers)
    if isinstance(links, Network):
        direct = (one for one in links.pairs if one.direct and one.directed)
        named = {(one.driver, one.response): round(one.delay / record.step.size) for one in direct}
    else:
        named = dict.fromkeys(as_links("links", links), 1)
    delays = {}
    for ends, delay in named.items():
        driver, response = (record.names.index(find(n, record.names, "the table")) for n in ends)
        if driver == response:
            raise InputError(f"{ends[0]} always acts on itself. Name links between two series.")
        delays[driver, response] = max(delay, 1)
    found = interactions_of(record, delays, theta, workers)
    lone = ("There is no link, so only each series' effect on itself is followed.",) * (not delays)
    return replace(found, notes=(*found.notes, *lone))
