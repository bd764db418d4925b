"""The coupling of every series with every other."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from whodrives.arrays import Floats
from whodrives.embedding import Embedding
from whodrives.errors import InputError
from whodrives.measures import Measure
from whodrives.neighbors import States
from whodrives.results import Result, result
from whodrives.runtime.executors import as_finished
from whodrives.runtime.memory import check_memory
from whodrives.runtime.progress import track
from whodrives.runtime.threads import run, spans
from whodrives.series.record import Record
from whodrives.verbs.pairing import Reconstruction, rows_needed

if TYPE_CHECKING:
    import pandas as pd

# These bound the working memory beside the input and the result.
_BLOCK_SAMPLES = 2**23
_BLOCK_RESPONSES = 1024
_TILE_SAMPLES = 2**14
_REMOTE_BLOCK = 512

# Drivers with the same gaps share a search of each response. Where several patterns of gaps have
# few drivers each, one wider search for them all is quicker.
_FEW_DRIVERS = 40
_SEVERAL_PATTERNS = 4


@result
class CouplingMatrix(Result):
    names: tuple[str, ...]
    measure: Measure
    values: Floats
    """[driver, response]; NaN on the diagonal, and where a pair has too few usable points."""
    embeddings: tuple[Embedding | None, ...]
    theilers: tuple[int | None, ...]
    """Each series' settings, as given or chosen."""

    def to_frame(self) -> pd.DataFrame:
        """The matrix, with drivers as rows and responses as columns."""
        import pandas as pd

        drivers, responses = (pd.Index(self.names, name=role) for role in ("driver", "response"))
        return pd.DataFrame(self.values, index=drivers, columns=responses)


def coupling_matrix_of(
    record: Record,
    measure: Measure,
    embedding: Embedding | None,
    theiler: int | None,
    workers: int | None,
    executor: Executor | None,
) -> CouplingMatrix:
    """Score the pairs block by block. A series that cannot be used is left out, with a note."""
    check_memory(8 * len(record.names) ** 2, f"A matrix of {len(record.names):,} series")
    members = [
        Reconstruction(name, series, embedding, theiler, workers)
        for name, series in zip(record.names, record.values, strict=True)
    ]
    problems: dict[str, str] = {}
    if embedding is None or theiler is None:
        problems |= filter(
            None, run(partial(_choose_settings, measure), members, workers, "Choosing")
        )
    flat = ~(np.fmax.reduce(record.values, axis=1) > np.fmin.reduce(record.values, axis=1))
    problems |= {record.names[i]: "It is constant." for i in np.flatnonzero(flat)}
    usable = np.flatnonzero([name not in problems for name in record.names])
    if len(usable) < 2:
        causes = " ".join(f"{name}: {problem}" for name, problem in problems.items())
        raise InputError(f"A matrix needs at least two series that can be used. {causes}".strip())

    values = np.full((len(members), len(members)), np.nan)
    sides = (_BLOCK_SAMPLES // record.values.shape[1] // 16 * 16 or 16, _BLOCK_RESPONSES)
    if executor is not None:
        sides = (min(sides[0], _REMOTE_BLOCK),) * 2
    blocks = [
        (usable[drivers], usable[responses])
        for drivers in spans(len(usable), sides[0])
        for responses in spans(len(usable), sides[1])
    ]
    tasks = [[[members[i] for i in side] for side in block] for block in blocks]
    jobs = enumerate(partial(_score_block, measure, task) for task in tasks)
    scored = as_finished(executor, jobs) if executor else ((n, job()) for n, job in jobs)
    for number, scores in track(scored, "Blocks of pairs", len(blocks)):
        values[np.ix_(*blocks[number])] = scores
    np.fill_diagonal(values, np.nan)

    notes = [*record.notes, *(f"Left out {name}. {why}" for name, why in problems.items())]
    missing = np.count_nonzero(np.isnan(values)) - values.size + len(usable) * (len(usable) - 1)
    if missing == len(usable) * (len(usable) - 1):
        raise InputError(
            "No pair has enough usable points for this embedding and Theiler window. "
            "Use a longer record, or a smaller embedding or window."
        )
    if missing:
        notes.append(f"{missing} pairs have too few usable points in common.")
    return CouplingMatrix(
        names=record.names,
        measure=measure,
        values=values,
        embeddings=tuple(member.embedding for member in members),
        theilers=tuple(member.theiler for member in members),
        notes=tuple(notes),
    )


def _choose_settings(measure: Measure, member: Reconstruction) -> tuple[str, str] | None:
    """Make a series' choices; if that fails, return its name and the reason."""
    try:
        if np.fmax.reduce(member.series) > np.fmin.reduce(member.series):
            member.window()
            member.lags(measure.embeds_driver or measure.embeds_response)
    except InputError as error:
        return member.name, str(error)
    return None


def _score_block(measure: Measure, block: Sequence[Sequence[Reconstruction]]) -> Floats:
    """The (drivers, responses) scores. Series with the same gaps and settings share their work."""
    drivers, responses = block
    scores = np.full((len(drivers), len(responses)), np.nan)
    driver_lags = [measure.driver_lags(d.lags(measure.embeds_driver)) for d in drivers]
    response_lags = [measure.response_lags(r.lags(measure.embeds_response)) for r in responses]
    response_classes = list(_alike(responses, response_lags, [r.window() for r in responses]))
    driver_classes = list(_alike(drivers, driver_lags, [0] * len(drivers)))
    rare = [rows for rows, _, _ in driver_classes if len(rows) < _FEW_DRIVERS]
    if len(rare) >= _SEVERAL_PATTERNS:
        rows = [i for pattern in rare for i in pattern]
        sources = [States.of(drivers[i].series, driver_lags[i]) for i in rows]
        scores[rows] = _score_across_gaps(measure, sources, responses, response_lags)
    for rows, driver_usable, _ in driver_classes:
        unscored = set(np.flatnonzero(np.isnan(scores[rows]).any(axis=0)).tolist())
        for columns, response_usable, theiler in response_classes:
            if unscored.isdisjoint(columns):
                continue
            times = np.flatnonzero(driver_usable & response_usable)
            sources = [States(drivers[i].series, driver_lags[i], times, theiler, 1) for i in rows]
            targets = [
                States(responses[j].series, response_lags[j], times, theiler, responses[j].workers)
                for j in columns
            ]
            scores[np.ix_(rows, columns)] = _score_alike(measure, sources, targets)
    return scores


def _score_across_gaps(
    measure: Measure,
    drivers: Sequence[States],
    responses: Sequence[Reconstruction],
    lags: Sequence[Embedding],
) -> Floats:
    """The (drivers, responses) scores that the measure's short cut gives; NaN for the rest."""
    scores = np.full((len(drivers), len(responses)), np.nan)
    if scorer := measure.scorer_across_gaps(drivers):

        def score(j: int) -> None:
            one = responses[j]
            states = States.of(one.series, lags[j], one.window(), one.workers)
            if len(states) >= (fewest := rows_needed(measure, states)):
                scores[:, j] = scorer(states, fewest)

        run(score, range(len(responses)), responses[0].workers, "Responses")
    return scores


def _alike(
    members: Sequence[Reconstruction], lags: Sequence[Embedding], theilers: Sequence[int]
) -> Iterator[tuple[list[int], Any, int]]:
    """Classes of members with the same usable times and window: (numbers, those times, window)."""
    classes = defaultdict(list)
    for i, member in enumerate(members):
        classes[np.packbits(np.isnan(member.series)).tobytes(), lags[i].span, theilers[i]].append(i)
    for i, *others in classes.values():
        yield [i, *others], lags[i].usable(members[i].series), theilers[i]


def _score_alike(measure: Measure, drivers: list[States], responses: list[States]) -> Floats:
    scores = np.full((len(drivers), len(responses)), np.nan)
    by_embedding = defaultdict(list)
    for j, states in enumerate(responses):
        if len(states) >= rows_needed(measure, states):
            by_embedding[states.embedding].append(j)
    # A few responses at a time, if there are enough to keep the threads busy and they are short.
    size = min(8, len(responses) // 12, _TILE_SAMPLES // max(len(responses[0]), 1))
    tiles = [alike[tile] for alike in by_embedding.values() for tile in spans(len(alike), size)]
    if tiles:
        scorer = measure.scorer(drivers)

        def score(tile: list[int]) -> None:
            # Copies, so that their trees and neighbours are freed with them.
            scores[:, tile] = scorer([replace(responses[j]) for j in tile])

        run(score, tiles, responses[0].workers, "Responses")
    return scores
