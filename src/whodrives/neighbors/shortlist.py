"""The k best candidates so far, kept sorted by distance and then by the rule for ties."""

from __future__ import annotations

import numpy as np

from whodrives.arrays import Floats
from whodrives.neighbors.ties import SEATS, seats_after
from whodrives.runtime.kernel import helper
from whodrives.runtime.simd import Vector, first_lane, lane_numbers, load, smallest, where

FAR = 1e300
"""The distance of an empty place: beyond every point, yet nearer than an excluded one."""
SQUARED, TIE, SLOT = range(3)
"""The columns of a shortlist, which is a (k, 3) array."""


@helper
def clear(shortlist: Floats) -> None:
    for place in range(len(shortlist)):
        shortlist[place, SQUARED], shortlist[place, TIE], shortlist[place, SLOT] = FAR, SEATS, -1


@helper
def insert(shortlist: Floats, filled: int, squared: float, tie: float, slot: float) -> int:
    """Add a candidate that beats the last place; return how many places are now filled."""
    place = min(filled, len(shortlist) - 1)
    while place > 0:
        ahead = shortlist[place - 1]
        if ahead[SQUARED] < squared or (ahead[SQUARED] == squared and ahead[TIE] < tie):
            break
        for column in range(3):
            shortlist[place, column] = ahead[column]
        place -= 1
    shortlist[place, SQUARED], shortlist[place, TIE], shortlist[place, SLOT] = squared, tie, slot
    return min(filled + 1, len(shortlist))


@helper
def offer(
    shortlist: Floats, filled: int, squared: Vector, seats: Floats, own_seat: float, first: int
) -> int:
    """Offer sixteen candidates, in the slots from `first` on. The nearest go in first."""
    last = shortlist[len(shortlist) - 1]
    least = smallest(squared)
    while least <= last[SQUARED]:
        if least < last[SQUARED]:
            lane = first_lane(squared == least)
        else:
            after = load(seats, 0) - own_seat
            ties = where(squared == least, where(after < 0.0, after + SEATS, after), np.inf)
            if smallest(ties) >= last[TIE]:
                break
            lane = first_lane(ties == smallest(ties))
        filled = insert(shortlist, filled, least, seats_after(seats[lane], own_seat), first + lane)
        squared = without(squared, lane)
        least = smallest(squared)
    return filled


@helper
def without(distances: Vector, lane: int) -> Vector:
    return where(lane_numbers() == lane, np.inf, distances)
