"""Files, tables and loose series to records.

Data passes through these stages, a module each:

    bytes    formats, text, objects    a file or a Python object, as rows of cells or as arrays
    cells    cells, layout             where the table is, and which row names its columns
    columns  numbers, dates, table     each column as numbers, dates or text
    time     clocks, shapes, parts     which column is time, which labels, and which are series
    grid     steps, align, grid        the series at the same evenly spaced times
    record   assemble, loose           replicates end to end, checked

Plain arrays need only the last stage, so `load` imports the others when it needs them.
"""

from whodrives.files.loading import load, load_series, read
from whodrives.files.options import Reading

__all__ = ["Reading", "load", "load_series", "read"]
