"""Analyses of an analysis, one short file each. Importing it makes it a method of `Analysis`."""

from facto_widgets.analysis.derived import constrained, paired, rotated, separate, subcloud

__all__ = ["constrained", "paired", "rotated", "separate", "subcloud"]
