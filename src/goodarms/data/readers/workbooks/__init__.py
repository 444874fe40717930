"""Read columns from .xlsx, .xlsm, .xlsb, .xls and .ods workbooks.

python-calamine reads the cell values. It exposes no number formats, formulas or hidden rows, so one scanner per
file format collects those as `SheetMetadata`. The scan comes first, because it also bounds calamine's memory.
"""

from goodarms.data.readers.workbooks.reading import read_workbook

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

__all__ = ["WORKBOOK_SUFFIXES", "read_workbook"]
