"""Surrogates that keep a seasonal cycle in place."""

from __future__ import annotations

from whodrives.arrays import Floats
from whodrives.errors import InputError
from whodrives.nulls.shift import Draw, shift
from whodrives.series.season import find_period, seasonal_cycle


def seasonal(series: Floats, period: float) -> Draw:
    """The cycle, plus the anomalies rolled, which keeps their variance and autocorrelation."""
    cycle = seasonal_cycle(series, period)
    anomalies = shift(series - cycle)
    return lambda rng: cycle + anomalies(rng)


def season_length(series: Floats, name: str, period: float | None) -> float:
    """The period that was asked for, checked, or else the one that the series shows."""
    period = find_period(series) if period is None else period
    if period is None:
        raise InputError(f"{name} shows no cycle. Give its period, or use another null.")
    if not 2 <= period <= len(series) / 2:
        raise InputError(f"The period must be from 2 steps to half the record, not {period:g}.")
    return period


def kept_cycle(period: float) -> str:
    return f"The surrogates keep a cycle of {period:.4g} steps."
