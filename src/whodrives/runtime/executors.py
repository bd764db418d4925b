"""Blocks of work, run on threads or on any executor, and kept in a checkpoint as they finish."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import closing
from dataclasses import dataclass
from queue import SimpleQueue

from whodrives.errors import InputError
from whodrives.runtime.checkpoint import Block, Checkpoint
from whodrives.runtime.progress import listening, track
from whodrives.runtime.threads import one_blas_thread, run

Job = Callable[[], Block]
"""Work that carries its own data and can be pickled: a `partial` of a module's function."""

IN_FLIGHT = 512
_LOCAL_BATCH = 1024


@dataclass(frozen=True)
class Runner:
    """Where blocks are computed, and where they are kept."""

    workers: int | None = None
    executor: Executor | None = None
    checkpoint: Checkpoint | None = None

    def __post_init__(self) -> None:
        if self.executor is not None and not isinstance(self.executor, Executor):
            raise InputError(
                f"executor must be a concurrent.futures.Executor, not {self.executor!r}. "
                "For Dask, pass client.get_executor()."
            )

    def blocks(
        self, label: str, count: int, job: Callable[[int], Job], in_flight: int = IN_FLIGHT
    ) -> Iterator[tuple[int, Block]]:
        """Each number below `count` with the block that `job(number)` computes, in any order.

        A job is built only when its turn comes, so few copies of the data exist at a time.
        """
        stage = label.lower().replace(" ", "-")
        missing = []
        for number in range(count):
            block = self.checkpoint.load(f"{stage}-{number}") if self.checkpoint else None
            if block is None:
                missing.append(number)
            else:
                yield number, block

        def keep(number: int, block: Block) -> tuple[int, Block]:
            if self.checkpoint:
                self.checkpoint.store(f"{stage}-{number}", block)
            return number, block

        if self.executor is None:
            for start in range(0, len(missing), _LOCAL_BATCH):
                batch = missing[start : start + _LOCAL_BATCH]
                yield from run(lambda n: keep(n, _compute(job(n))), batch, self.workers, label)
        else:
            jobs = ((number, job(number)) for number in missing)
            with closing(_as_finished(self.executor, jobs, in_flight)) as finished:
                for number, block in track(finished, label, len(missing)):
                    yield keep(number, block)


def _compute(job: Job) -> Block:
    # One thread, because the sums of threaded linear algebra round differently on each machine.
    with one_blas_thread(), listening(None):
        return job()


def _as_finished(
    executor: Executor, jobs: Iterable[tuple[int, Job]], in_flight: int
) -> Generator[tuple[int, Block], None, None]:
    """Keep up to `in_flight` jobs submitted, and withdraw them if the caller stops."""
    pending: dict[Future[Block], int] = {}
    done: SimpleQueue[Future[Block]] = SimpleQueue()

    def collect() -> tuple[int, Block]:
        future = done.get()
        return pending.pop(future), future.result()

    try:
        for number, job in jobs:
            future = executor.submit(_compute, job)
            pending[future] = number
            future.add_done_callback(done.put)
            while len(pending) >= in_flight or not done.empty():
                yield collect()
        while pending:
            yield collect()
    finally:
        for future in pending:
            future.cancel()
