"""Files as people save them: source → grid of cells → header and body → typed columns."""

from facto_widgets.tables.read.files import inspect_file, read_table
from facto_widgets.tables.read.outcome import FileReading

__all__ = ["FileReading", "inspect_file", "read_table"]
