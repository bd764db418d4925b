"""However a table is saved, it reads as the clean table, or a message names the cause."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whodrives import InputError
from whodrives.io import load


def below_header(line):
    return lambda t: t.to_csv().replace("\n", f"\n{line}\n", 1)


def midway(line):
    return lambda t: t.to_csv().replace("2021-02-01", f"{line}\n2021-02-01")


def dated(spelling):
    return lambda t: t.to_csv(date_format=spelling)


def spelled(number, **options):
    return lambda t: t.map(number).to_csv(**options)


def swap_marks(value):
    return f"{value:,.2f}".translate(str.maketrans(",.", ".,"))


SAVED = {
    "plain": lambda t: t.to_csv(),
    "windows line ends": lambda t: t.to_csv(lineterminator="\r\n"),
    "old mac line ends": lambda t: t.to_csv(lineterminator="\r"),
    "doubled line ends": lambda t: t.to_csv(lineterminator="\r\r\n"),
    "byte order mark": lambda t: t.to_csv().encode("utf-8-sig"),
    "unicode text": lambda t: t.to_csv(sep="\t").encode("utf-16"),
    "windows code page": lambda t: ("Débit à Zürich, m³/s\n" + t.to_csv()).encode("cp1252"),
    "semicolons": lambda t: t.to_csv(sep=";"),
    "bars": lambda t: t.to_csv(sep="|"),
    "spaces": lambda t: t.to_csv(sep=" "),
    "aligned": lambda t: t.reset_index().to_string(index=False),
    "space after comma": lambda t: t.to_csv().replace(",", ", "),
    "all quoted": lambda t: t.to_csv(quoting=csv.QUOTE_ALL),
    "trailing separator": lambda t: t.to_csv(lineterminator=",\n"),
    "separator line": lambda t: "sep=;\n" + t.to_csv(sep=";"),
    "decimal commas": lambda t: t.to_csv(sep=";", decimal=","),
    "quoted decimal commas": lambda t: t.to_csv(decimal=","),
    "decimal commas and spaces": lambda t: t.to_csv(sep=" ", decimal=","),
    "thousands commas": spelled("{:,.2f}".format),
    "thousands points": spelled(swap_marks, sep=";"),
    "thousands spaces": spelled(lambda v: swap_marks(v).replace(".", "\xa0"), sep=";"),
    "currency": spelled("${:.2f}".format),
    "typographic minus": spelled(lambda v: str(v).replace("-", "\N{MINUS SIGN}")),
    "brackets for minus": spelled(lambda v: f"({-v})" if v < 0 else str(v)),
    "fortran exponents": spelled(lambda v: f"{v:.6E}".replace("E", "D")),
    "title": lambda t: "River report, 2021,,\n,,\n" + t.to_csv(),
    "numbers in the title": lambda t: "lat,lon,height\n52.5,13.4,38\n\n" + t.to_csv(),
    "comments": lambda t: '# A 6" gauge, 3, 4\n% and more\n' + t.to_csv(),
    "header in a comment": lambda t: "# Gauge 7\n# " + t.to_csv(sep=" "),
    "two header rows": lambda t: "When,Values,\n" + t.to_csv(),
    "units": below_header(",m,m3/s"),
    "units in brackets": below_header("[yyyy-mm-dd],[m],[l/s]"),
    "empty row": midway(",,"),
    "blank line": midway("  "),
    "comment midway": midway("# gauge replaced"),
    "header repeated": midway("date,level,flow"),
    "total": lambda t: t.to_csv() + "Total,1.5,200000\n",
    "footer": lambda t: t.to_csv() + "\nSource: survey, 2021\n,,\n",
    "row names": lambda t: t.reset_index().rename(lambda n: n + 1).to_csv(),
    "row names with no heading": lambda t: t.reset_index().to_csv(sep=" ", index_label=False),
    "newest first": lambda t: t[::-1].to_csv(),
    "shuffled": lambda t: t.sample(frac=1, random_state=0).to_csv(),
    "date last": lambda t: t.assign(day=t.index).to_csv(index=False),
    "day first": dated("%d/%m/%Y"),
    "month first": dated("%m/%d/%y"),
    "dots": dated("%d.%m.%Y"),
    "year first": dated("%Y/%m/%d"),
    "digits": dated("%Y%m%d"),
    "month names": dated("%d-%b-%y"),
    "written out": dated("%A, %B %d, %Y"),
    "midnight": dated("%m/%d/%Y %I:%M %p"),
    "local midnight": dated("%Y-%m-%dT%H:%M:%S+01:00"),
    "spreadsheet serials": lambda t: t.set_axis(pd.RangeIndex(44197, 44287, name="date")).to_csv(),
    "unix time": lambda t: t.set_axis(t.index.as_unit("s").astype("int64")).to_csv(),
    "year, month, day": lambda t: t.assign(
        year=t.index.year, month=t.index.month, day=t.index.day
    ).to_csv(index=False),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_table_reads_as_the_clean_one(form, river, save):
    record = load(save(SAVED[form](river)))
    assert record.names == ("level", "flow")
    np.testing.assert_allclose(record.values, river.to_numpy().T, rtol=1e-14)
    np.testing.assert_array_equal(record.stamps, river.index)
    assert record.step.describe(2) == "2 days"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"header": False},
        {"header": False, "sep": " "},
        {"header": False, "sep": ";", "decimal": ","},
        {"header": ["0", "1"]},
        {"header": ["51605", "51606"]},
        {"lineterminator": ",\n"},
        {"sep": "\t", "decimal": ","},
    ],
)
def test_a_table_needs_neither_time_nor_header(options, river, save):
    record = load(save(river.to_csv(index=False, **options)))
    np.testing.assert_allclose(record.values, river.to_numpy().T, rtol=1e-14)
    assert record.stamps is None


@pytest.mark.parametrize("row", [0, 40])
@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("cell", ["", ".", "NA", "null", "#N/A", "-99.99", "-9999", "ca. 3"])
def test_a_missing_value_is_a_counted_gap(cell, index, row, river, save):
    table = river.astype(object)
    table.iloc[row, 0] = cell
    record = load(save(table.to_csv(index=index)))
    river.iloc[row, 0] = np.nan
    np.testing.assert_allclose(record.values, river.to_numpy().T, rtol=1e-14)
    assert any("1 in level" in note for note in record.notes)


def test_a_blank_line_in_a_single_column_is_a_gap(river, save):
    values = np.r_[river.flow, np.nan, river.flow]
    path = save("\n".join(["flow", *map(str, values)]).replace("nan", ""))
    np.testing.assert_array_equal(load(path).values, [values])


def test_an_empty_row_without_time_is_a_gap(river, save):
    river.iloc[40] = np.nan
    np.testing.assert_array_equal(load(save(river.to_csv(index=False))).values, river.to_numpy().T)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ["Crêtelongue °C", "流量"]),
        ("cp1252", ["Crêtelongue", "Zürich"]),
        ("cp1252", ["Temp (°C)", "Q (m³/s)"]),
        ("cp1252", ["Niederschlagshöhe", "Abfluß"]),
        ("utf-8", ["Temp (°C)", "Q (m³/s)"]),
        ("utf-8", ["δ13C", "δ18O"]),
        ("utf-8", ["Уровень", "é"]),
        ("utf-16", ["Crêtelongue °C", "流量"]),
    ],
)
def test_names_survive_the_encoding(encoding, names, river, save):
    assert load(save(river.to_csv(header=names).encode(encoding))).names == tuple(names)


@pytest.mark.parametrize("encoding", ["cp1251", "shift_jis", "gb18030"])
def test_numbers_survive_any_code_page(encoding, river, save):
    path = save(river.to_csv(header=["Уровень", "Расход"]).encode(encoding))
    np.testing.assert_array_equal(load(path).values, river.to_numpy().T)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("sites", [["Zürich", "Bern"], ["Bern", "Zürich"]])
def test_an_accent_may_stand_anywhere_in_a_long_file(encoding, sites, save):
    values = np.random.default_rng(0).normal(size=(2, 30_000))
    table = pd.DataFrame(values.T, columns=sites).rename_axis("t").melt(ignore_index=False)
    record = load(save(table.to_csv().encode(encoding)))
    assert record.names == tuple(sites)
    np.testing.assert_array_equal(record.values, values)


def test_names_are_matched_loosely_and_kept_distinct(river, save):
    path = save(river.assign(again=-river.flow).to_csv(header=[" Water level (m)", "Q", "Q"]))
    assert load(path).names == ("Water level (m)", "Q", "Q (2)")
    assert load(path, columns=["q (2) ", "WATER LEVEL"]).names == ("Q (2)", "Water level (m)")
    assert load(path, columns=["3"]).names == ("Q",)
    with pytest.raises(InputError, match=r"no column 'Water lvl'.*Choose from: Water level"):
        load(path, columns=["Water lvl"])


def test_a_name_cannot_steer_the_terminal(river, save):
    assert load(save(river.to_csv(header=["\x1b[2Jlevel", "a\nb"]))).names == ("[2Jlevel", "a b")


def test_a_hole_in_aligned_text_stays_in_its_column(river, save):
    river.iloc[40, 0] = np.nan
    record = load(save(river.reset_index().to_string(index=False, na_rep="")))
    np.testing.assert_array_equal(record.values, river.to_numpy().T)


@pytest.mark.parametrize(
    ("separator", "row", "message"),
    [
        (",", "2021-02-01,0.5,1,234.5", "has 3 columns, but the row"),
        (" ", "2021-02-01 1234567890123.5", "has 3 columns, but the row"),
        (",", '2021-02-01,"0.5,1234.5', "quotation mark"),
    ],
)
def test_a_broken_row_is_refused(separator, row, message, river, save):
    with pytest.raises(InputError, match=message):
        load(save(re.sub("2021-02-01.*", row, river.to_csv(sep=separator))))


def test_a_comma_that_could_be_either_mark_is_asked_about(save):
    path = save("x\ty\n1,234\t5\n987\t6\n2,500\t4\n")
    with pytest.raises(InputError, match="--decimal"):
        load(path)
    assert load(path, decimal=",").values[0].tolist() == [1.234, 987, 2.5]
    assert load(path, decimal=".").values[0].tolist() == [1234, 987, 2500]


def test_one_column_of_decimal_commas_is_not_two_columns(save):
    path = save("x\n1,5\n2,25\n0,75\n")
    with pytest.raises(InputError, match="--decimal"):
        load(path)
    assert load(path, decimal=",").values.tolist() == [[1.5, 2.25, 0.75]]


CELLS = ["1", "2.5", "-3", "1,5", "", "NA", "x", "time", "run", "year", "#", '"', "inf", "1990"]
CELLS += ["2020-01-01", "2020-01-03", "2020-13-45", "1/2/20", "10:30", "-9999", "1e300"]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=12), st.sampled_from(",; "))
def test_any_text_gives_a_record_or_an_input_error(rows, separator):
    try:
        record = load(io.StringIO("\n".join(map(separator.join, rows))))
    except InputError:
        return
    assert record.values.shape == (len(record.names), len(record.rows))
    assert not np.isinf(record.values).any()


def test_points_among_semicolons_mark_thousands(save):
    assert load(save("x;y\n1.234;5\n987;6\n2.500;4\n")).values[0].tolist() == [1234, 987, 2500]
