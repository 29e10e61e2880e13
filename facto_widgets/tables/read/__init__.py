"""Files as people save them: source → grid of cells → header and body → typed columns."""

from facto_widgets.tables.read.files import inspect_file, read_table
from facto_widgets.tables.read.outcome import Doubt, FileError, FileReading, FileWarning

__all__ = ["Doubt", "FileError", "FileReading", "FileWarning", "inspect_file", "read_table"]
