"""Files to tables. The first bytes tell the format, whatever the file is called."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pyarrow import ArrowInvalid

from whodrives.errors import InputError
from whodrives.io.formats import binary
from whodrives.io.formats.labelled import read_netcdf
from whodrives.io.formats.r import read_r
from whodrives.io.formats.text import read_text
from whodrives.io.formats.workbook import read_workbook
from whodrives.io.limits import MAX_ROWS, reused
from whodrives.io.options import Reading
from whodrives.io.table import Table
from whodrives.runtime.memory import check_memory

Reader = Callable[[str, bytes, Reading], list[Table]]

_COPIES = 5
"""Reading holds about this many times a file's size in memory."""
_PIECE = 1 << 24
_NO_MEMBER = re.compile(r"/$|^__MACOSX/")
"""Folders, and what macOS adds to every archive."""
_PREAMBLE = 1000
"""Lines of titles and comments, which do not count towards the limit on rows."""


def read_file(path: Path, options: Reading) -> list[Table]:
    """The table in a file, or one per sampling rate. The path "-" is standard input."""
    path = Path(os.path.expanduser(path))  # noqa: PTH111 (leaves an unknown ~name alone)
    try:
        if str(path) == "-":
            return read_stream("standard input", sys.stdin.buffer, options)
        with path.open("rb") as file:
            if not (size := path.is_file() and path.stat().st_size):
                return read_stream(path.name, file, options)
            check_memory(_COPIES * size, path.name)
            data = reused("B", size).data
            return _read_bytes(path.name, data[: file.readinto(data)], options)
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Check the file's name and place."
        ) from None


def read_stream(source: str, stream: Any, options: Reading) -> list[Table]:
    """The tables in an open file, read in pieces so that too large a one is refused in time."""
    pieces, lines = [], 0
    while piece := stream.read(_PIECE):
        pieces.append(piece.encode() if isinstance(piece, str) else piece)
        lines += pieces[-1].count(b"\n")
        if lines > MAX_ROWS + _PREAMBLE and b"\0" not in pieces[0]:
            raise InputError(f"{source} is past the limit of {MAX_ROWS:,} rows. Cut or thin it.")
        check_memory((_COPIES - 1) * sum(map(len, pieces)), source)
    return _read_bytes(source, memoryview(b"".join(pieces)), options)


def _read_bytes(source: str, data: memoryview, options: Reading) -> list[Table]:
    if re.fullmatch(rb"\s*", data):
        raise InputError(f"{source} is empty. Check the export or download that made it.")
    for signature, kind, reader in _FORMATS:
        if not re.match(signature, data, re.DOTALL):
            continue
        if isinstance(reader, str):
            raise InputError(f"{source} is {kind}, which cannot be read. {reader}")
        try:
            return reader(source, bytes(data), options)
        except (InputError, MemoryError):
            raise
        except Exception as error:  # Each library has its own errors for a damaged file.
            reason = " ".join(str(error).split())[:120].rstrip(".")
            raise InputError(
                f"{source} cannot be read as {kind} ({reason}). Save it again, or as CSV."
            ) from error
    try:
        return [read_text(source, data, options)]
    except UnicodeError:
        raise InputError(f"{source} is damaged or cut off mid-letter. Save it again.") from None
    except ArrowInvalid:
        raise InputError(f'{source} has a quotation mark (") that is never closed.') from None


def _unpacking(opener: Callable[..., Any]) -> Reader:
    return lambda source, data, options: read_stream(source, opener(io.BytesIO(data)), options)


def _read_zip(source: str, data: bytes, options: Reading) -> list[Table]:
    """Workbooks and .npz files are zip archives, and so are many downloads."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_memory(2 * sum(member.file_size for member in archive.infolist()), source)
        members = [name for name in archive.namelist() if not _NO_MEMBER.search(name)]
        if all(name.endswith(".npy") for name in members):
            return binary.read_numpy(source, data, options)
        if len(members) == 1:
            return read_stream(source, archive.open(members[0]), options)
    return read_workbook(source, data, options)


_FORMATS: list[tuple[bytes, str, Reader | str]] = [
    (rb"\x1f\x8b", "gzip", _unpacking(gzip.open)),
    (rb"BZh\d1AY&SY", "bzip2", _unpacking(bz2.open)),
    (rb"\xfd7zXZ\0", "xz", _unpacking(lzma.open)),
    (rb"PK\x03\x04", "a workbook or an archive of one file", _read_zip),
    (rb"\xd0\xcf\x11\xe0", "a workbook", read_workbook),
    (rb"PAR1", "Parquet", binary.read_parquet),
    (rb"\x93NUMPY", "a NumPy array", binary.read_numpy),
    (rb"MATLAB 7\.3", "in MATLAB's format 7.3", "Save it with save(..., '-v7')."),
    (rb"MATLAB |[\0-\x34]\0{3}.{8}[\0\1]\0{3}[^\0]\0{3}\w", "a MATLAB file", binary.read_matlab),
    (rb"(0 {7}|\xffBIOSEMI)[^\n]{248}", "EDF or BDF", binary.read_edf),
    (rb"([^\0]\0){8}|(\0[^\0]){8}", "UTF-16 text with no byte order mark", "Save it as UTF-8."),
    (rb"CDF[\1\2\5]|\x89HDF", "NetCDF", read_netcdf),
    (rb"RD[XA]\d\n|X\n\0\0\0", "R data", read_r),
]
"""How each format begins, its name, and its reader or else the remedy."""
