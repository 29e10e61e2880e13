"""Files as people save them: source → grid of cells → header and body → typed columns."""

from facto_widgets.tables.read.files import FileReading, inspect_file, read_table

__all__ = ["FileReading", "inspect_file", "read_table"]
