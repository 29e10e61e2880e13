"""One short file for each method. Importing it registers the method: this is the menu's order."""

from facto_widgets.analysis.methods import pca, ca, mca, famd, mfa, three_way, distances  # noqa: I001

__all__ = ["ca", "distances", "famd", "mca", "mfa", "pca", "three_way"]
