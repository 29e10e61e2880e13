"""Each example table, set up as it is usually taught."""

from collections.abc import Callable

import facto_widgets as fw
from facto_widgets.analysis.result import Analysis


def _mortality() -> Analysis:
    deaths = fw.datasets.mortality()
    years = {"1979": deaths.columns[:9], "2006": deaths.columns[9:]}
    return fw.mfa(deaths, {year: fw.Group(ages, frequencies=True) for year, ages in years.items()})


def _children() -> Analysis:
    words = fw.datasets.children()
    return fw.ca(words, supplementary=words.columns[-3:], supplementary_rows=words.index[-4:])


def _tea() -> Analysis:
    survey = fw.datasets.tea()
    return fw.mca(survey, supplementary=survey.columns[18:])


def _wine() -> Analysis:
    groups = fw.datasets.wine_groups()
    return fw.mfa(fw.datasets.wine(), groups, supplementary_groups=["origin", "overall"])


def _jobs() -> Analysis:
    leavers = fw.datasets.jobs()
    return fw.three_way(
        leavers, rows="job", columns="diploma", layers="sex", counts="count"
    ).summed()


EXAMPLES: dict[str, Callable[[], Analysis]] = {
    "temperatures": lambda: fw.pca(
        fw.datasets.temperatures(), supplementary=["latitude", "longitude", "mean", "amplitude"]
    ),
    "decathlon": lambda: fw.pca(fw.datasets.decathlon(), supplementary=["Rank", "Points"]),
    "hair_eye": lambda: fw.ca(fw.datasets.hair_eye()),
    "children": _children,
    "food": lambda: fw.mca(fw.datasets.food()),
    "tea": _tea,
    "wine": _wine,
    "mortality": _mortality,
    "jobs": _jobs,
}
