"""What was never measured becomes gaps or a slower series, and real data stay as they are."""

import numpy as np
import pandas as pd
import pytest
from scipy import signal

import whodrives as wd
from whodrives.io import as_measured, load, load_series
from whodrives.series.measured import Run, keep_measured

N = 900
DAYS = pd.date_range("2020-01-01", periods=N, name="date")
T = np.arange(N)
LOW_PASS = signal.butter(4, 0.03, output="sos")


def red(rng, memory=0.7, n=N):
    return signal.lfilter([1], [1, -memory], rng.normal(size=n))


def rain(rng, dry=0.6):
    return np.where(red(rng) / 1.4 > np.quantile(red(rng) / 1.4, dry), rng.gamma(0.8, 5, N), 0)


def held(rng, levels, shortest, longest):
    return np.repeat(levels, rng.integers(shortest, longest + 1, len(levels)))[:N]


def logistic(rng):
    x = np.full(N, rng.uniform(0.2, 0.8))
    for t in range(1, N):
        x[t] = 3.9 * x[t - 1] * (1 - x[t - 1])
    return x


def bucket(rng):
    level = np.zeros(N)
    for t, added in enumerate(rain(rng, 0.85)[1:], 1):
        level[t] = max(level[t - 1] - 0.5, 0) + added
    return level


REAL = {
    "noise": red,
    "dry days": lambda rng: rain(rng).round(1),
    "few dry days": lambda rng: rain(rng, 0.2).round(1),
    "a dry season": lambda rng: rain(rng, 0.1) * (T % 365 > 70),
    "zero counts": lambda rng: rng.poisson(np.exp(red(rng, 0.95) / 2)),
    "large counts": lambda rng: rng.poisson(8, N),
    "daylight": lambda rng: np.maximum(np.sin(T * np.pi / 12) + 0.7, 0) * rng.uniform(0.5, 1, N),
    "saturation": lambda rng: np.minimum(90 + 8 * red(rng), 100).round(1),
    "a held setting": lambda rng: held(rng, rng.normal(size=N), 3, 40),
    "a setting switched by the clock": lambda rng: held(rng, rng.choice([0, 20, 50], N), 10, 10),
    "a step test": lambda rng: np.repeat([0, 10, 20, 40, 80, 100], N // 6),
    "on and off": lambda rng: T // 16 % 2,
    "a pump": lambda rng: held(rng, T % 2, 5, 40) * (50 + red(rng)),
    "ramps and holds": lambda rng: np.interp(T, T[::25], rng.choice([20, 50, 80], N // 25)),
    "a triangle wave": lambda rng: signal.sawtooth(T / 7, 0.5),
    "a sawtooth": lambda rng: T * 0.0137 % 1,
    "steady drainage": bucket,
    "rounded readings": lambda rng: red(rng, 0.95).round(),
    "finely rounded readings": lambda rng: red(rng).round(1),
    "rounded and converted": lambda rng: ((red(rng, 0.99).round() - 32) / 1.8).round(2),
    "a rounded wave": lambda rng: np.sin(T / 40).round(3),
    "a rounded recession": lambda rng: signal.lfilter([1], [1, -0.8], rain(rng, 0.95)).round(1),
    "a map": logistic,
    "an accelerating trend": lambda rng: 315 + T / 10 + (T / 100) ** 2 + 0.02 * red(rng, 0),
    "a straight trend": lambda rng: 100 + T + 0.1 * red(rng, 0),
    "growth": lambda rng: np.exp(np.cumsum(0.005 + 0.001 * red(rng))),
    "a rounded ramp": lambda rng: (0.037 * T).round(),
    "a random walk": lambda rng: np.cumsum(red(rng, 0)).round(2),
    "a rounded smooth curve": lambda rng: signal.sosfilt(LOW_PASS, red(rng)).round(5),
    "a rectified wave": lambda rng: np.abs(np.sin(T / rng.uniform(5, 30))).round(4),
    "a rate moved in quarter points": lambda rng: held(rng, np.cumsum(red(rng).round()) / 4, 3, 20),
    "a staircase of round levels": lambda rng: np.repeat(5 * rng.permutation(12), N // 12),
    "a weekly boom and bust": lambda rng: np.exp(0.4 * (T % 7) + 0.2 * red(rng)),
    "huge values": lambda rng: 1e300 * red(rng),
    "tiny values": lambda rng: 1e-310 * red(rng),
}


@pytest.mark.parametrize("kind", REAL)
def test_real_data_are_left_alone(kind):
    for rng in map(np.random.default_rng, range(10)):
        given = load_series({"x": REAL[kind](rng), "y": REAL[kind](rng)})
        measured = as_measured(given)
        assert measured.notes == ()
        np.testing.assert_array_equal(measured.values, given.values)


FILLS = {
    "carried": pd.Series.ffill,
    "interpolated": lambda series: series.interpolate(limit_area="inside"),
    "zeroed": lambda series: series.fillna(0),
}


@pytest.mark.parametrize("digits", [3, 20])
@pytest.mark.parametrize("how", ["carried", "interpolated"])
@pytest.mark.parametrize("schedule", [T % 2 == 0, T % 7 == 3, DAYS.day == 1])
def test_regular_readings_with_fills_between_are_a_slower_series(schedule, how, digits):
    rng = np.random.default_rng(0)
    slow = pd.Series(5 * red(rng), DAYS).round(digits).where(schedule)
    table = pd.DataFrame({"x": FILLS[how](slow).round(digits), "y": red(rng)})
    record = load(table, measured=True)
    np.testing.assert_array_equal(record.values[0], slow.dropna())
    assert any(how in note for note in record.notes)


@pytest.mark.parametrize("mean", [0, 10])
@pytest.mark.parametrize("how", FILLS)
def test_a_filled_outage_is_a_gap(how, mean):
    for rng in map(np.random.default_rng, range(10)):
        table = pd.DataFrame({name: mean + red(rng) for name in "xy"}, DAYS)
        table.iloc[np.r_[100:130, 400:412, 700:760]] = np.nan
        record = load(table.apply(FILLS[how]).round(4), measured=True)
        gaps = np.isnan(record.values)
        assert gaps[table.T.isna()].all()
        assert gaps[table.T.notna()].mean() < 0.005  # Three readings may be in line by chance.


def test_zeros_that_all_series_share_are_gaps_however_short():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({name: 10 + red(rng) for name in "xy"}, DAYS)
    table[rng.random(N) < 0.05] = np.nan
    np.testing.assert_array_equal(
        load(table.fillna(0), measured=True).values, table.dropna(how="all").asfreq("D").T
    )


@pytest.mark.parametrize("how", ["carried", "interpolated"])
def test_scattered_fills_are_gaps(how):
    rng = np.random.default_rng(0)
    x = pd.Series(red(rng)).where((rng.random(N) > 0.25) | (T % (N - 1) == 0))
    record = load_series({"x": FILLS[how](x), "y": red(rng)}, measured=True)
    np.testing.assert_array_equal(record.values[0], x)


AMOUNTS = {
    "rain": rain,
    "a meter": lambda rng: 10 + red(rng),
    "events": lambda rng: 1.0 * (rng.random(N) < 0.2),
}


@pytest.mark.parametrize("reset", [N, 100])
@pytest.mark.parametrize("kind", AMOUNTS)
def test_a_running_total_becomes_its_steps(kind, reset):
    for rng in map(np.random.default_rng, range(10)):
        amounts = AMOUNTS[kind](rng)
        total = pd.Series(amounts).groupby(T // reset).cumsum()
        record = load_series({"x": total, "y": red(rng)}, measured=True)
        np.testing.assert_allclose(record.values[0], np.r_[np.nan, amounts[1:]], atol=1e-9)
        assert as_measured(record) is record


TOTALS = {
    "growing counts": lambda rng: np.cumsum(rng.poisson(5 + T / 50)),
    "a tank": lambda rng: 1e4 - np.cumsum(rain(rng)),
    "a replaced meter": lambda rng: np.cumsum(10 + red(rng)) + np.where(T < 400, 5e4, 1e3),
}


@pytest.mark.parametrize("kind", TOTALS)
def test_totals_of_other_shapes_become_their_steps(kind):
    total = TOTALS[kind](np.random.default_rng(0))
    (steps,) = load_series({"x": total}, measured=True).values
    np.testing.assert_allclose(np.delete(steps[1:], 399), np.delete(np.diff(total), 399))


@pytest.mark.parametrize("hold", [5, 30])
def test_a_setting_changed_by_the_clock_is_told_from_a_reading_by_its_effect(hold):
    for rng in map(np.random.default_rng, range(10)):
        setting, weather = np.repeat(red(rng, 0, N // hold), hold), red(rng, 0.9)
        reading = np.repeat(weather[::hold], hold)
        for x, driver, step in (setting, setting, 1), (reading, weather, hold):
            y = signal.lfilter([0, 0, 1], [1, -0.6], driver) + 0.5 * red(rng, 0)
            assert load_series({"x": x, "y": y}, measured=True).step.size == step


def test_a_total_is_taken_apart_before_it_meets_a_slower_series():
    rng = np.random.default_rng(0)
    amounts = pd.Series(rain(rng), DAYS, name="rain")
    flow = pd.Series(red(rng), DAYS, name="flow").resample("MS").mean()
    record = load([amounts.cumsum(), flow], measured=True)
    np.testing.assert_allclose(record.values[0, 1:], amounts.resample("MS").mean()[1:])


def test_a_pair_and_its_table_are_measured_alike():
    rng = np.random.default_rng(0)
    pair = {"x": np.repeat(red(rng, n=N // 6), 6), "y": red(rng)}
    loose = as_measured(load_series(pair))
    assert loose.step.describe(1) == "6 steps"
    for table in pair, np.transpose(list(pair.values())), pd.DataFrame(pair, DAYS):
        for record in load(table, measured=True), as_measured(load(table)):
            np.testing.assert_array_equal(record.values, loose.values)


def test_each_replicate_has_its_own_schedule():
    rng = np.random.default_rng(0)
    x = np.concatenate([np.repeat(red(rng, n=100), 5)[start:][:450] for start in (0, 2)])
    record = load_series({"x": x, "y": red(rng)}, groups=T // 450, measured=True)
    assert (record.step.size, record.runs.max()) == (5, 1)
    np.testing.assert_array_equal(record.values[0, :90], x[:450:5])


def test_the_verdict_sees_through_fills_and_totals():
    rng = np.random.default_rng(0)
    x = rain(rng)
    y = signal.lfilter([0, 0.3], [1, -0.6], x) + red(rng, 0)
    (pair,) = wd.analyze({"x": np.cumsum(x), "y": y}).pairs
    assert pair["verdict"] == "x->y"
    unrelated = pd.DataFrame({name: 10 + red(rng) for name in "xy"})
    unrelated[300:380] = 0
    assert wd.direction(unrelated.x, unrelated.y).verdict == "none"


def test_a_pair_that_was_interpolated_to_a_finer_grid_gets_its_own_back():
    rng = np.random.default_rng(0)
    readings = {name: red(rng) for name in "xy"}
    fine = {name: np.interp(np.arange(20 * N) / 20, T, one) for name, one in readings.items()}
    record = load_series(fine, measured=True)
    np.testing.assert_allclose(record.values[:, :N], list(readings.values()))


@pytest.mark.parametrize("gap", [2.5, 6])
def test_a_pair_that_was_interpolated_between_scattered_readings_is_still_judged(gap):
    rng, times = np.random.default_rng(0), np.arange(int(300 * gap))
    x = signal.lfilter([1], [1, -0.93], rng.normal(size=len(times)))
    y = signal.lfilter(
        [1], [1, -0.85], rng.normal(size=len(times)) + 0.4 * np.roll(x, int(2 * gap))
    )
    read = [times[rng.random(len(times)) < 1 / gap] for _ in "xy"]
    filled = [np.interp(times, at, one[at]) for at, one in zip(read, (x, y), strict=True)]
    assert wd.direction(*filled).verdict == "x->y"


def erased(x, y):
    """Which values of `x` were taken for fills."""
    runs = [Run(name, np.array(one, float), T * 1.0) for name, one in (("x", x), ("y", y))]
    keep_measured([runs])
    return np.isnan(runs[0].values)


def irregular(rng, shortest, longest):
    return np.isin(T, [0, *np.cumsum(rng.integers(shortest, longest + 1, N)), N - 1])


@pytest.mark.parametrize("how", ["carried", "interpolated"])
def test_fills_between_irregular_readings_are_gaps(how):
    for rng in map(np.random.default_rng, range(10)):
        x, read = red(rng, 0.9), irregular(rng, 1, 12)
        y = signal.lfilter([0, 0.5], [1, -0.5], x) + red(rng, 0)
        filled = FILLS[how](pd.Series(x).where(read))
        np.testing.assert_array_equal(erased(filled, y), ~read)


def test_a_stale_driver_does_not_seem_to_follow_its_response():
    rng = np.random.default_rng(0)
    x = red(rng, 0.9, 2000)
    y = signal.lfilter([0, 0.5], [1, -0.5], x) + red(rng, 0, 2000)
    stale = pd.Series(x).where(rng.random(2000) < 1 / 7).ffill()
    assert wd.direction(stale, y).verdict in ("x->y", "unclear")


@pytest.mark.parametrize("holds", [(2, 8), (3, 40), (60, 60), (150, 150)])
@pytest.mark.parametrize(("memory", "noise"), [(0.6, 0.5), (0.9, 0.01), (0.98, 0)])
def test_a_setting_and_its_response_are_data(holds, memory, noise):
    for rng in map(np.random.default_rng, range(10)):
        x = held(rng, rng.normal(size=N), *holds)
        y = signal.lfilter([0, 1 - memory], [1, -memory], x) + noise * red(rng, 0)
        assert load_series({"x": x, "y": y.round(7)}, measured=True).notes == ()


@pytest.mark.parametrize("method", ["cubicspline", "pchip", "akima"])
@pytest.mark.parametrize(("gap", "digits"), [(6, 20), (6, 4), (30, 20), (30, 4)])
def test_a_spline_through_regular_readings_is_a_slower_series(method, gap, digits):
    rng = np.random.default_rng(0)
    slow = pd.Series(5 * red(rng, 0.9)).where(T % gap == 0)
    x = slow.interpolate(method, limit_area="inside").round(digits)
    kept = T[~erased(x, red(rng))]
    assert slow.count() - 4 <= len(kept) <= slow.count()
    # Rounding hides where exactly a long piece ends.
    assert np.abs((kept + gap // 2) % gap - gap // 2).max() <= (gap // 10 if digits < 20 else 0)


def test_a_spline_through_irregular_readings_or_an_outage_is_a_gap():
    rng = np.random.default_rng(0)
    for read in irregular(rng, 6, 14), (T < 300) | (T > 330), T % 220 // 40 != 3:
        x = pd.Series(red(rng)).where(read).interpolate("cubicspline")
        gaps = erased(x, red(rng))
        assert gaps[~read].all()
        assert gaps[read].sum() <= 2  # The first and the last piece each run through a reading.


@pytest.mark.parametrize(
    ("how", "gap"), [("carried", 60), ("interpolated", 60), ("interpolated", 120)]
)
def test_a_few_readings_are_too_few_for_a_verdict(how, gap):
    rng = np.random.default_rng(0)
    slow = pd.Series(red(rng)).where(T % gap == 0)
    with pytest.raises(wd.InputError, match=f"x has only {slow.count()} readings.*{how}"):
        wd.direction(FILLS[how](slow).round(4), red(rng))


def test_a_few_levels_are_readings_if_shared_and_no_series_may_follow_them():
    rng = np.random.default_rng(0)
    x, y = np.repeat(rng.normal(size=(2, 6)), N // 6, axis=1)
    assert load_series({"x": x, "y": y[::-1] + red(rng)}, measured=True).notes == ()
    assert load_series({"x": x, "y": y, "z": x + y + red(rng)}, measured=True).notes == ()
    with pytest.raises(wd.InputError, match="x has only 6 readings"):
        wd.direction(x, y)


@pytest.mark.parametrize("reset", [7, 12])
@pytest.mark.parametrize("kind", ["rain", "a meter"])
def test_a_total_may_start_again_often_if_by_the_clock(kind, reset):
    rng = np.random.default_rng(0)
    amounts = AMOUNTS[kind](rng)
    (steps,) = load_series(
        {"x": pd.Series(amounts).groupby(T // reset).cumsum()}, measured=True
    ).values
    np.testing.assert_allclose(steps[1:], amounts[1:], atol=1e-9)


def test_zeros_in_a_total_that_goes_on_are_gaps():
    rng = np.random.default_rng(0)
    amounts, unread = 10 + red(rng), T % 17 == 9
    (steps,) = load_series({"x": np.cumsum(amounts) * ~unread}, measured=True).values
    lost = unread | np.roll(unread, 1) | (T == 0)
    np.testing.assert_allclose(steps, np.where(lost, np.nan, amounts))


def test_a_total_of_busy_and_quiet_months_becomes_its_steps():
    for rng in map(np.random.default_rng, range(10)):
        cases = rng.poisson(np.exp(3 + red(rng, 0.97) / 4))
        total = pd.Series(cases).groupby(DAYS.to_period("M")).cumsum()
        (steps,) = load_series({"x": total}, measured=True).values
        # A month that starts with the largest count of all may be a correction, and so a gap.
        known = ~np.isnan(steps)
        assert known[(DAYS.day > 1) | ((cases < cases.max()) & (T > 0))].all()
        np.testing.assert_array_equal(steps[known], cases[known])


@pytest.mark.parametrize("delay", [1, 3])
def test_a_setting_that_reacts_at_irregular_times_is_data(delay):
    for rng in map(np.random.default_rng, range(10)):
        y = red(rng, 0.9)
        x = pd.Series(np.roll(y, delay) + 0.3 * red(rng, 0)).where(irregular(rng, 2, 14)).ffill()
        assert not erased(x, y).any()
    assert wd.direction(x, y).verdict == "y->x"


@pytest.mark.parametrize("delay", [0, 1])
@pytest.mark.parametrize("noise", [0.05, 1])
def test_a_stale_driver_that_its_response_foresees_is_no_setting(delay, noise):
    for rng in map(np.random.default_rng, range(10)):
        x, read = red(rng, 0.97), irregular(rng, 1, 14)
        y = signal.lfilter([0.5], [1, -0.5], np.roll(x, delay)) + noise * red(rng, 0)
        np.testing.assert_array_equal(erased(pd.Series(x).where(read).ffill(), y), ~read)


@pytest.mark.parametrize(("memory", "size", "digits"), [(0.7, 1, 1), (0.95, 1, 1), (0.7, 10, 0)])
def test_lines_that_two_series_share_show_through_coarse_rounding(memory, size, digits):
    found = []
    for rng in map(np.random.default_rng, range(10)):
        out = (T % 90 >= 40) & (40 + rng.integers(20, 40, 10)[T // 90] > T % 90)
        x, y = (
            pd.Series(50 + size * red(rng, memory))
            .round(digits)
            .mask(out)
            .interpolate()
            .round(digits)
            for _ in "xy"
        )
        gaps = erased(x, y)
        found.append(gaps[out].mean())
        assert gaps[~out].mean() < 0.03
    assert np.mean(found) > 0.75  # A line that hardly rises is not told from a quiet spell.


@pytest.mark.parametrize("kind", REAL)
def test_two_gauges_of_one_real_quantity_are_left_alone(kind):
    for rng in map(np.random.default_rng, range(10)):
        x = REAL[kind](rng)
        assert not erased(x, x).any()
