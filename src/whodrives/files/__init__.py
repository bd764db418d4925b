"""Files, tables and loose series to records."""

from whodrives.files.first import load, load_series, read

__all__ = ["load", "load_series", "read"]
