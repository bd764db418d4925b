"""The course of a link in a population."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from whodrives.arrays import Floats, Ints
from whodrives.causal.effects.course import Course
from whodrives.causal.effects.equation import Estimate


def mean_over_subjects(subjects: Floats) -> Estimate:
    """Of the rows, with the standard error that their scatter gives."""
    count = len(subjects)
    return Estimate(subjects.mean(axis=0), subjects.std(axis=0, ddof=1) / count**0.5, count - 1)


@dataclass(frozen=True, eq=False)
class MeanCourse:
    """The mean of the subjects' courses, each taken at the population's delay.

    It reads as a `Course` does, and passes through the population's slope.
    """

    courses: tuple[Course, ...] = field(repr=False)
    ratios: tuple[float, ...] = field(repr=False)
    """The step of each course, in those of the population."""
    last: int
    """The lag at which the delay ends."""

    @property
    def lags(self) -> Ints:
        """In the record's steps."""
        return np.arange(int(min(times[-1] for times in self._times)) + 1)

    @cached_property
    def band(self) -> tuple[Floats, Floats, Floats]:
        """The mean in the data's units, and the ends of 95% intervals from the scatter."""
        lags = self.lags
        rows = [
            np.interp(lags, times, course.band[0])
            for times, course in zip(self._times, self.courses, strict=True)
        ]
        return mean_over_subjects(np.array(rows)).band()

    @property
    def _times(self) -> list[Floats]:
        """A subject averaged in blocks has its slope in the block where the delay ends."""
        found = []
        for course, ratio in zip(self.courses, self.ratios, strict=True):
            times = ratio * course.lags.astype(float)
            times[course.last :] += self.last - times[course.last]
            found.append(times)
        return found
