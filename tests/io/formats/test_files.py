"""Every file format and every kind of Python object gives the same numbers."""

import gzip
import io
import subprocess
import sys
import zipfile
from datetime import timedelta
from types import SimpleNamespace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.io import savemat
from scipy.io.matlab import MatlabOpaque

from whodrives import InputError
from whodrives.io import limits, load, read


def zipped(table, path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("river.csv", table.to_csv())


def workbook(table, path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["Gauge", "Updated"], "": [7, 2021]}).to_excel(book, index=False)
        table.to_excel(book, sheet_name="Daily", startrow=2, startcol=1)
        (2 * table).to_excel(book, sheet_name="Doubled")


WRITERS = {
    "a.csv.gz": lambda t, path: path.write_bytes(gzip.compress(t.to_csv().encode())),
    "a.zip": zipped,
    "a.xlsx": workbook,
    "text.xls": lambda t, path: t.to_csv(path, sep="\t"),
    "a.parquet": lambda t, path: t.to_parquet(path),
    "a.npy": lambda t, path: np.save(path, t.to_numpy()),
    "rows.npy": lambda t, path: np.save(path, t.to_numpy().T),
    "fields.npy": lambda t, path: np.save(path, t.to_records()),
    "a.npz": lambda t, path: np.savez(path, rate=2.0, **t),
    "matrix.mat": lambda t, path: savemat(path, {"data": t.to_numpy(), "rate": 2.0}),
    "version 4.mat": lambda t, path: savemat(path, {"data": t.to_numpy()}, format="4"),
    "struct.mat": lambda t, path: savemat(path, {"river": t.to_dict("list")}),
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_gives_the_same_numbers(name, river, tmp_path):
    WRITERS[name](river, tmp_path / name)
    np.testing.assert_array_equal(load(tmp_path / name).values, river.to_numpy().T)


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "text.xls"])
def test_a_damaged_file_is_named(name, river, tmp_path):
    path = tmp_path / name
    WRITERS[name](river, path)
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(InputError, match=name):
        load(path)


def test_a_sheet_can_be_chosen(river, tmp_path):
    workbook(river, tmp_path / "a.xlsx")
    assert any("--sheet picks another: Doubled" in n for n in load(tmp_path / "a.xlsx").notes)
    np.testing.assert_array_equal(read(tmp_path / "a.xlsx", sheet="doubled"), 2 * river)


def test_standard_input(river, monkeypatch):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(river.to_csv().encode())))
    np.testing.assert_array_equal(read("-"), river)


def test_edf_signals_meet_at_the_slower_rate(tmp_path):
    edfio = pytest.importorskip("edfio")
    fast, slow = np.random.default_rng(0).normal(size=(2, 400))
    signals = [
        edfio.EdfSignal(fast, 40, label="ECG"),
        edfio.EdfSignal(slow[:100], 10, label="Resp"),
    ]
    edfio.Edf(signals).write(tmp_path / "a.edf")
    record = load(tmp_path / "a.edf")
    assert (record.names, record.step.describe(1)) == (("ECG", "Resp"), "0.1 seconds")
    np.testing.assert_allclose(record.values, [fast[::4], slow[:100]], atol=1e-3)
    np.testing.assert_allclose(load(tmp_path / "a.edf", columns=["ecg"]).values[0], fast, atol=1e-3)


def test_a_pickled_array_is_not_run(tmp_path):
    np.save(tmp_path / "a.npy", np.array([{}, {}]))
    with pytest.raises(InputError, match="cannot be read"):
        load(tmp_path / "a.npy")


OBJECTS = {
    "frame": lambda t: t,
    "date column": lambda t: t.reset_index(),
    "dates as text": lambda t: t.set_axis(t.index.strftime("%d %b %Y")),
    "time zone": lambda t: t.tz_localize("Europe/Berlin"),
    "periods": lambda t: t.to_period("D"),
    "nullable": lambda t: t.convert_dtypes(),
    "arrow": lambda t: t.reset_index().convert_dtypes(dtype_backend="pyarrow"),
    "objects": lambda t: t.astype(object),
    "dict of lists": lambda t: t.to_dict("list"),
    "dict of series": lambda t: {"level": t.level, "flow": t.flow[::-1]},
    "list of series": lambda t: [t.level, t.flow],
    "list of open files": lambda t: [io.StringIO(t[name].to_csv()) for name in t],
    "array": lambda t: t.to_numpy(),
    "array with time": lambda t: np.c_[np.arange(90) / 4, t],
    "masked array": lambda t: np.ma.masked_equal(t.fillna(7.0).to_numpy(), 7.0),
    "list of rows": lambda t: t.to_numpy().tolist(),
    "polars": lambda t: pytest.importorskip("polars").from_pandas(t.reset_index()),
    "dataset": lambda t: t.to_xarray(),
    "data array": lambda t: t.to_xarray().to_array(),
}


@pytest.mark.parametrize("kind", OBJECTS)
def test_each_python_object_gives_the_same_numbers(kind, river):
    river.iloc[5, 0] = np.nan
    record = load(OBJECTS[kind](river))
    np.testing.assert_array_equal(record.values, river.to_numpy().T)
    assert record.values.flags.c_contiguous


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b" \n\n", "is empty"),
        (np.random.default_rng(0).bytes(5000), "not text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(50), "not text"),
        ("rain,flow\n1,2\n".encode("utf-16-le"), "UTF-16"),
        ("rain,flow".encode("utf-16")[:-1], "cut off"),
        (b"\xef\xbb\xbf", "not text"),
        (b"CDF\1" + bytes(50), "NetCDF"),
        (b"rain,flow\n", "no rows of numbers"),
        (b"a,b\nred,green\nblue,red\n", "no rows of numbers"),
        (b"date,who\n2020-01-01,Ann\n2020-01-02,Bo\n", "no columns of numbers"),
        (b"a,b\n1,2\n1,2\n1,2\n", "constant or empty: a, b"),
        (b"a,b\n1,2\n3,inf\n2,5\n", "b is infinite in data row 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line_of_cause_and_remedy(content, message, save):
    with pytest.raises(InputError, match=message) as error:
        load(save(content))
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("name", ["absent.csv", "."])
def test_a_path_that_is_no_file_is_named(name, tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        load(tmp_path / name)


@pytest.mark.parametrize("source", [None, 3, {}, [], np.zeros((2, 3, 4)), [[1, 2], [3]]], ids=repr)
def test_what_is_no_table_is_refused(source):
    with pytest.raises(InputError):
        load(source)


def test_input_past_the_limits_is_refused(river, save, monkeypatch):
    with pytest.raises(InputError, match="the limit is 10,000,000"):
        load(np.broadcast_to(1.0, (10_000_001, 2)))
    with pytest.raises(InputError, match="the limit is 100,000"):
        load(np.broadcast_to(1.0, (10, 100_001)))
    monkeypatch.setattr(limits, "MAX_ROWS", 89)
    with pytest.raises(InputError, match=r"data\.csv has 90 rows"):
        load(save(river.to_csv()))


def test_an_archive_too_large_for_memory_is_refused_while_it_unpacks(save, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=10**8))
    with pytest.raises(InputError, match="of memory"):
        load(save(gzip.compress(bytes(2**24), 1) * 100))


def test_arrays_do_not_import_pandas():
    script = (
        "import sys; from whodrives.io import load_series;"
        "load_series({'x': [1, 2]}, measured=True); assert 'pandas' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_long_archive_is_refused_before_it_is_unpacked(save):
    with pytest.raises(InputError, match="limit of 10,000,000 rows"):
        load(save(gzip.compress(b"1\n" * 2**22, 1) * 500))


@pytest.mark.parametrize("stray", ["XFD1048576", "XFD40"])
def test_a_stray_cell_far_from_the_table_costs_nothing(stray, river, tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        river.to_excel(book, startrow=2, startcol=1)
        book.sheets["Sheet1"][stray] = "x"
    pd.testing.assert_frame_equal(read(tmp_path / "a.xlsx"), read(river))


def test_elapsed_hours_may_pass_a_day(river, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["elapsed", "level"])
    for hour, level in enumerate(river.level):
        book.active.append([timedelta(hours=hour), level])
    book.save(tmp_path / "a.xlsx")
    np.testing.assert_array_equal(read(tmp_path / "a.xlsx").index, 3600 * np.arange(90))


def test_bdf_is_read(tmp_path):
    edfio = pytest.importorskip("edfio")
    x = np.random.default_rng(0).normal(size=400)
    edfio.Bdf([edfio.BdfSignal(x, 40, label="Cz")]).write(tmp_path / "a.bdf")
    np.testing.assert_allclose(read(tmp_path / "a.bdf").Cz, x, atol=1e-5)


def test_a_matlab_table_is_named(tmp_path, monkeypatch):
    savemat(tmp_path / "a.mat", {"x": 1})
    opaque = {"None": MatlabOpaque(np.zeros(1)), "__function_workspace__": np.zeros(9, np.uint8)}
    monkeypatch.setattr("scipy.io.loadmat", lambda *_, **__: opaque)
    with pytest.raises(InputError, match=r"MATLAB table.*writetable"):
        load(tmp_path / "a.mat")


def test_a_stacked_grid_is_a_series_per_cell():
    xarray = pytest.importorskip("xarray")
    values = np.random.default_rng(0).normal(size=(40, 2, 3))
    places = {"time": pd.date_range("2000", periods=40), "lat": [0, 5], "lon": [10, 20, 30]}
    stacked = xarray.DataArray(values, places, name="sst").stack(cell=["lat", "lon"])
    for source, last in (stacked, "5 30"), (stacked.to_dataset(), "sst 5 30"):
        assert list(read(source))[-1] == last
        np.testing.assert_array_equal(read(source), values.reshape(40, 6))


def test_a_zip_made_on_a_mac_holds_one_file(river, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("river.csv", river.to_csv())
        archive.writestr("__MACOSX/._river.csv", b"\0\5\x16\7")
    np.testing.assert_array_equal(read(tmp_path / "a.zip"), river)
