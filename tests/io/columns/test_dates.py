"""Every part of a time is understood, or a message says which is not."""

import numpy as np
import pandas as pd
import pytest

from whodrives import InputError
from whodrives.io import read

X = np.random.default_rng(0).normal(size=400).round(3)
MONTHS = pd.date_range("2010", periods=400, freq="MS")
QUARTERS = pd.date_range("1970", periods=200, freq="QS")
HOURS = pd.date_range("2004-03-10 01:00", periods=400, freq="h")
WEEKS = pd.date_range("2014-01-06", periods=400, freq="7D")
DAYS = pd.date_range("1999-06-01", periods=400)
EVE = HOURS - pd.Timedelta("1h")


def in_words(names):
    return [f"{names.split()[month.month - 1]} {month.year}" for month in MONTHS]


FRENCH = "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc."
GERMAN = "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
POLISH = "sty lut mar kwi maj cze lip sie wrz paź lis gru"
WRITTEN = {
    "two-digit years": (MONTHS, {"date": MONTHS.strftime("%b-%y")}),
    "French": (MONTHS, {"mois": in_words(FRENCH)}),
    "German": (MONTHS, {"Monat": in_words(GERMAN)}),
    "Italian": (MONTHS, {"mese": in_words("gen feb mar apr mag giu lug ago set ott nov dic")}),
    "Portuguese": (MONTHS, {"mes": in_words("jan fev mar abr mai jun jul ago set out nov dez")}),
    "01.2010": (MONTHS, {"Monat": MONTHS.strftime("%m.%Y")}),
    "headings in any language": (MONTHS, {"rok": MONTHS.year, "miesiac": MONTHS.month}),
    "year and Q1": (
        QUARTERS,
        {"year": QUARTERS.year, "quarter": [f"Q{q.quarter}" for q in QUARTERS]},
    ),
    "991231": (DAYS, {"date": DAYS.strftime("%y%m%d")}),
    "31121999": (DAYS, {"date": DAYS.strftime("%d%m%Y")}),
    "1999365": (DAYS, {"date": DAYS.strftime("%Y%j")}),
    "201452": (WEEKS, {"week": WEEKS.strftime("%G%V")}),
    "1530": (HOURS, {"date": HOURS.strftime("%F"), "time": HOURS.strftime("%H%M")}),
    "1980.01": (MONTHS, {"Date": MONTHS.strftime("%Y.%m")}),
    "1Q70": (QUARTERS, {"Quarter": [f"{q.quarter}Q{q:%y}" for q in QUARTERS]}),
    "Q1 '70": (QUARTERS, {"Quarter": [f"Q{q.quarter} '{q:%y}" for q in QUARTERS]}),
    "1970.1": (QUARTERS, {"date": [f"{q.year}.{q.quarter}" for q in QUARTERS]}),
    "1970:1": (QUARTERS, {"obs": [f"{q.year}:{q.quarter}" for q in QUARTERS]}),
    "19701": (QUARTERS, {"quarter": 10 * QUARTERS.year + QUARTERS.quarter}),
    "1970.1 as a quarter": (QUARTERS, {"quarter": QUARTERS.year + QUARTERS.quarter / 10}),
    "1001": (MONTHS, {"period": MONTHS.strftime("%y%m")}),
    "2010 M01": (MONTHS, {"date": MONTHS.strftime("%Y M%m")}),
    "Jan '10": (MONTHS, {"date": MONTHS.strftime("%b '%y")}),
    "2014.02": (WEEKS, {"week": WEEKS.strftime("%G.%V")}),
    "June 4th": (DAYS[3:20], {"date": [f"June {day}th, 1999" for day in range(4, 21)]}),
    "a weekday": (DAYS[:28:7], {"date": [f"martes, {d} de junio de 1999" for d in (1, 8, 15, 22)]}),
    "French headings": (DAYS, {"jour": DAYS.day, "mois": DAYS.month, "année": DAYS.year}),
    "within one year": (
        HOURS,
        {"r": HOURS.year, "m": HOURS.month, "dz": HOURS.day, "g": HOURS.hour},
    ),
    "half hours": (
        HOURS + pd.Timedelta("30min"),
        {"Year": HOURS.year, "DoY": HOURS.day_of_year, "Hour": HOURS.hour + 0.5},
    ),
    "year and week": (WEEKS, WEEKS.isocalendar()[["year", "week"]].to_dict("list")),
    "Y, M, D, H": (HOURS, {"Y": HOURS.year, "M": HOURS.month, "D": HOURS.day, "H": HOURS.hour}),
    "YY, MM": (MONTHS, {"YY": MONTHS.year % 100, "MM": MONTHS.month}),
    "hours 1 to 24": (HOURS, {"YYYYMMDD": EVE.strftime("%Y%m%d"), "HH": EVE.hour + 1}),
    "18.00.00": (HOURS, {"Date": HOURS.strftime("%d/%m/%Y"), "Time": HOURS.strftime("%H.%M.%S")}),
    "digits and a time": (HOURS, {"date": HOURS.strftime("%Y%m%d"), "time": HOURS.time}),
    "p.m.": (HOURS, {"at": [f"{h:%F %I:%M} {'ap'[h.hour > 11]}.m." for h in HOURS]}),
}


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("how", WRITTEN)
def test_times_are_read_whole_in_either_order(how, way, save):
    times, columns = WRITTEN[how]
    table = read(save(pd.DataFrame({**columns, "x": X[: len(times)]})[::way].to_csv(index=False)))
    np.testing.assert_array_equal(table.index, times)
    np.testing.assert_array_equal(table.T, [X[: len(times)]])


def test_a_year_or_a_day_in_merged_cells_holds_for_the_rows_below(save):
    months = {"year": MONTHS.year.where(MONTHS.month == 1), "month": MONTHS.strftime("%b")}
    hours = {"date": EVE.strftime("%F").where(EVE.hour == 0), "time": EVE.time}
    for times, columns in (MONTHS, months), (EVE, hours):
        table = read(save(pd.DataFrame({**columns, "x": X}).to_csv(index=False)))
        np.testing.assert_array_equal(table.index, times)
        np.testing.assert_array_equal(table.x, X)


def test_times_of_day_may_pass_midnight_with_the_newest_first(save):
    clock = pd.date_range("2020-01-01 21:00", periods=400, freq="min").time
    table = pd.DataFrame({"time": clock, "x": X})[::-1]
    np.testing.assert_array_equal(read(save(table.to_csv(index=False))).x, X)


def test_a_year_with_a_footnote_is_read_or_asked_about():
    years = [str(year) for year in range(1601, 2000)]
    np.testing.assert_array_equal(read({"year": [*years, "2000*"], "x": X}).x, X)
    with pytest.raises(InputError, match=r"holds '2000 \(p\)'.*Correct it"):
        read({"year": [*years, "2000 (p)"], "x": X})


def test_twelve_years_are_not_the_months_of_one():
    assert list(read({"date": range(2001, 2013), "x": X[:12]}).index) == list(range(2001, 2013))


def test_epidemiological_weeks_follow_one_another():
    wednesdays = pd.date_range("2014-01-01", periods=400, freq="7D")
    weeks = {"year": wednesdays.year, "week": (wednesdays.day_of_year - 1) // 7 + 1}
    np.testing.assert_array_equal(read({**weeks, "x": X}).T, [X])


UNREAD = {
    "another language": in_words(POLISH),
    "spaces among its numbers": HOURS.strftime("%a %b %d %H:%M:%S EDT %Y"),
    "half years": [f"{2 - n % 2}H{(70 + n // 2) % 100:02}" for n in range(400)],
    "a day that never was": ["2010-02-30", *MONTHS[1:].strftime("%F")],
    "words at the top": ["early 2010", *MONTHS[1:].strftime("%F")],
    "words at the end": [*MONTHS[:-1].strftime("%F"), "late 2043"],
}


@pytest.mark.parametrize("how", UNREAD)
def test_what_is_not_understood_is_asked_about(how, save):
    path = save(pd.DataFrame({"when": UNREAD[how], "x": X, "y": -X})[::-1].to_csv(index=False))
    with pytest.raises(InputError, match="--time none"):
        read(path)
    np.testing.assert_array_equal(read(path, time="none").x, X[::-1])


def test_days_that_are_counted_stay_numbers():
    julian = 2_459_001 + np.delete(np.arange(301), 50)
    np.testing.assert_array_equal(read({"date": julian, "x": X[:300]}).dropna().index, julian)


def test_a_speed_and_a_gear_are_no_year_and_month():
    table = {"rpm": np.repeat([1800, 1900, 2000, 2100], 100), "gear": np.arange(400) // 20 % 5 + 1}
    assert list(read({**table, "x": X})) == ["rpm", "gear", "x"]


def test_labels_that_start_like_a_month_are_no_time():
    np.testing.assert_array_equal(read({"id": [f"set {n}" for n in range(400)], "x": X}).T, [X])


def test_sample_numbers_are_no_time():
    np.testing.assert_array_equal(read({"id": [f"S{n}" for n in range(400)], "x": X}).T, [X])


def test_parts_of_the_calendar_beside_a_time_are_left_out():
    times = pd.date_range("2019-12-25", periods=400, freq="50min")
    parts = {"Y": times.year, "M": times.month, "D": times.day, "wd": times.day_of_week}
    parts["weekday"] = (times.day_of_week + 1) % 7
    clock = {"hh": times.hour, "min": times.minute}
    assert list(read({"time": times, **parts, **clock, "x": X})) == ["x"]
    assert list(read({"time": times.time[:28], "hh": times.hour[:28], "x": X[:28]})) == ["x"]
    assert list(
        read({"t": np.arange(400), "hour": times.hour, "minute": times.minute, "x": X})
    ) == ["x"]


def test_dates_that_are_not_the_time_need_not_be_understood(river, save):
    checked = river.assign(checked=["2020-01-01", "2021-02-03", "late 2021"] * 30)
    np.testing.assert_array_equal(read(save(checked.to_csv())), river)
