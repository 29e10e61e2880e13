"""Analyses of an analysis, one short file each. Importing it makes it a method of `Analysis`."""

from facto_widgets.analysis.derived import separate

__all__ = ["separate"]
