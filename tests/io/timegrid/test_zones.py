"""Times in different zones meet at the right hour, or a message asks for the zone."""

import numpy as np
import pandas as pd
import pytest

import whodrives as wd
from whodrives import InputError

UTC = pd.date_range("2021-10-15", periods=800, freq="h", tz="UTC")
X = np.random.default_rng(0).normal(size=800).round(3)
WALL = "%Y-%m-%d %H:%M"


def local(zone, spelling=WALL):
    return UTC.tz_convert(zone).strftime(spelling)


STATED = {
    "abbreviations": {"time": local("America/New_York", f"{WALL} %Z")},
    "one abbreviation": {"time": local("Asia/Tokyo", "%d.%m.%Y %H:%M %Z")},
    "settled by its partner": {"time": local("America/Chicago", "%m/%d/%Y %I:%M %p %Z")},
    "offsets": {"time": local("Europe/Berlin", "%Y-%m-%dT%H:%M:%S%z")},
    "half an hour": {"time": local("Asia/Kolkata", "%d %b %Y %H:%M UTC%z")},
    "a column": {"datetime": local("America/Denver"), "tz_cd": local("America/Denver", "%Z")},
    "a column of places": {"time": local("Europe/Berlin"), "timezone": ["Europe/Berlin"] * 800},
    "a heading": {"Date Time, GMT-04:00": local("Etc/GMT+4")},
    "the start of a heading": {"jst_timestamp": local("Asia/Tokyo")},
    "another column": {"time": local("America/Denver"), "TZ code": local("America/Denver", "%Z")},
    "a place in a heading": {"time (America/Chicago)": local("America/Chicago")},
    "a column of hours": {
        "time": local("Europe/Berlin"),
        "utc_offset": np.where(UTC < "2021-10-31 01:00Z", 2, 1),
    },
    "the time of day": {"date": local("Asia/Tokyo", "%F"), "time": local("Asia/Tokyo", "%R %Z")},
    "unix": {"time": UTC.as_unit("s").astype("int64")},
    "pandas": {"time": UTC.tz_convert("Australia/Sydney")},
}


@pytest.mark.parametrize("how", STATED)
def test_a_stated_zone_is_heeded(how):
    table = wd.read([{"time": local("UTC", "%FT%TZ"), "x": X}, {**STATED[how], "y": X}])
    np.testing.assert_array_equal(table.T, [X, X])
    np.testing.assert_array_equal(table.index, UTC.tz_localize(None))


@pytest.mark.parametrize(
    ("zone", "spelling"),
    [("Asia/Tokyo", WALL), ("Europe/Berlin", WALL), ("Asia/Shanghai", f"{WALL} %Z")],
)
def test_an_absent_or_ambiguous_zone_is_asked_about(zone, spelling):
    tables = [{"time": UTC, "x": X}, {"time": local(zone, spelling), "y": X}]
    with pytest.raises(InputError, match="--timezone"):
        wd.read(tables)
    np.testing.assert_array_equal(wd.read(tables, timezone=zone).T, [X, X])


def test_a_zone_in_a_title_is_heeded(save):
    text = pd.DataFrame({"time": local("Etc/GMT+5"), "y": X}).to_csv(index=False)
    table = wd.read([{"time": UTC, "x": X}, save(f"# Time zone: EST\n{text}")])
    np.testing.assert_array_equal(table.T, [X, X])


@pytest.mark.parametrize("heading", ["time (CET)", "time (CET/CEST)"])
def test_clocks_may_go_back_under_a_heading_of_winter_time(heading):
    table = {heading: local("Europe/Berlin"), "y": X}
    np.testing.assert_array_equal(wd.read(table).y, X)
    with pytest.raises(InputError, match="--timezone"):
        wd.read([{"time": UTC, "x": X}, table])


def test_an_estimated_time_is_in_no_zone():
    tables = [{"time": local("UTC"), "x": X}, {"est_time": local("UTC"), "y": X}]
    np.testing.assert_array_equal(wd.read(tables).T, [X, X])


def test_unclear_zones_in_two_headings_are_asked_about():
    tables = [
        {"time (CST)": local("Etc/GMT+6"), "x": X},
        {"time (AST)": local("Etc/GMT+4"), "y": X},
    ]
    with pytest.raises(InputError, match="--timezone"):
        wd.read(tables)


@pytest.mark.parametrize(
    "zone", [{"tz": ["India Standard Time"] * 800}, {"utc_offset": [330] * 800}]
)
def test_one_zone_that_is_not_understood_is_left_as_it_is(zone):
    table = wd.read({"time": local("Asia/Kolkata"), **zone, "x": X})
    assert (list(table), table.index[0]) == (["x"], pd.Timestamp("2021-10-15 05:30"))


def test_one_table_needs_no_zone():
    table = wd.read({"time": local("Asia/Kolkata", f"{WALL} %Z"), "x": X})
    assert (len(table), table.index[0]) == (800, pd.Timestamp("2021-10-15 05:30"))


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("step", ["h", "20min"])
@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/New_York", "Australia/Sydney"])
def test_clock_changes_leave_no_repeat_and_no_gap(zone, step, way):
    times = pd.date_range("2021", "2022", freq=step, tz=zone).tz_localize(None)
    x = np.random.default_rng(0).normal(size=len(times))
    np.testing.assert_array_equal(wd.read({"time": times[::way], "x": x[::way]}).x, x)


def test_a_repeat_at_another_hour_is_still_an_error():
    times = UTC.tz_localize(None)
    with pytest.raises(InputError, match="duplicate times"):
        wd.read({"time": times.insert(30, times[30])[:-1], "x": X})


@pytest.mark.parametrize(("zone", "message"), [("Mars", "not known"), ("Europe/Berlin", "skipped")])
def test_a_wrong_zone_is_refused(zone, message):
    with pytest.raises(InputError, match=message):
        wd.read({"time": pd.date_range("2021-03-20", periods=800, freq="h"), "x": X}, timezone=zone)


def test_the_arrow_survives_two_zones():
    y = np.roll(X, 2) + np.random.default_rng(1).normal(size=800)
    tables = [{"time": UTC, "x": X}, {**STATED["abbreviations"], "y": y}]
    assert [pair["verdict"] for pair in wd.analyze(tables).pairs] == ["x->y"]
