"""What the reading finds worth saying; `engine.inference` decides what chance could give.

docs/reading.md says what each threshold does.
"""

EVEN_AXES = 5
"""With fewer axes than this, even eigenvalues of distances are a map, and no sign of noise."""
SMALL_SAMPLE = 20

MOST_NAMED = 4
MOST_NAMED_ROWS = MOST_WITNESSES = 3
MOST_LISTED = 5
MOST_LINES = 10
MOST_CLASSES = 12
NAMED_ROWS, NUMBERED_ROWS = 200, 40
"""With more rows than this, those at the ends of an axis are not named."""

CLOSE_EIGENVALUES = 0.8, 0.95
"""λ over the previous λ: 1 − √(2/n), within these bounds."""
BLOCK_EIGENVALUE = 0.9
"""In a table of counts."""
BLOCK_SIDES = 0.9
"""η² of the two sides of that axis."""

OUTLIERS = 3
OUTLIER_SHARE = 45
"""Together they make this percentage of the axis..."""
OUTLIER_EXCESS = 5
"""...and each brings this many times its weight, and the mean contribution."""

OUTLIER_PEER = 0.7
OUTLIER_TAIL = 0.3
"""Under this part of the first one's contribution, a point is only the tail of the cloud."""
RULING_SHARE = 65
"""Outliers that make this percentage of axis 1 are the main result."""

RARE_SHARE = 0.05
RARE_CATEGORIES = 5
RARE_CONTRIBUTION = 40

CLOUD_SHARE = 10
"""Categories or columns are named only if together they make this percentage of the axis."""
CORRELATED = 0.4
SIZE_VARIABLES = 3
TAKES_PART = 0.25
UNRELATED, UNRELATED_PAIRS = 0.1, 0.1
"""A size effect has no more than this share of pairs of variables correlated below that."""
SOLE_SHARE = 50
"""One variable that makes this percentage of an axis leaves it no size effect."""
UNITS_SHARE, UNITS_LEAD = 75, 10
WITNESS, WITNESS_GAP, WITNESS_SHARE = 0.3, 0.2, 0.03
"""However sure, a supplementary link under this |r|, gap in deviations or share is slight."""
CLASS_GAP = 0.1
DISCORD = 2
SCALE_CORRELATION = 0.9
SCALE_LEAD = 3
"""The next supplementary variable must leave this many times more of the axis unexplained."""
SCALE_RATIO = 0.4
"""η² of an ordered variable whose categories lie in order."""

GAP_EXCESS = 2.0
"""A gap is this many times the widest that a normal sample would show there."""
GAP_WIDTH = 0.25
"""In standard deviations."""
GAP_VALLEY = 3.0
"""It is also this many times emptier than the densest stretch on either side."""
GAP_GRAIN = 1.1
"""And this many times the longest step that changing one answer makes along the axis."""
GAP_SIDE = 0.05
GROUP_SHARE = 0.25
"""A smaller side is a group; otherwise the gap is a partition."""
MATCHING_RATIO = 0.6

GUTTMAN_FIT = 0.7
"""The share of an axis that a polynomial in axis 1 accounts for."""
GUTTMAN_POINTS = 6
GUTTMAN_BEND = 0.6
"""The share of an axis that sets the ends of ordered scales against their middles."""

COMMON_FACTOR = 0.75
"""The correlation of a group's partial factor with the global one."""
AGREEMENT = 0.5
"""The mean correlation between the partial factors of the groups that share an axis."""
WELL_SHOWN = 0.5
"""cos² on the plane."""
