"""A picture for each lesson of the course, drawn from the example tables."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

import facto_widgets as fw
from facto_widgets.datasets.examples import EXAMPLES

SIZE = 3.3, 2.2


def _subjects() -> dict[str, tuple[Any, str, dict[str, Any]]]:
    cities, tea, wine = (EXAMPLES[name]() for name in ("temperatures", "tea", "wine"))
    months = fw.datasets.temperatures().iloc[:, :12]
    gapped = months.mask((months.rank() + months.rank(axis=1)) % 7 == 0)
    classes = fw.cluster(cities, 3)
    return {
        "01-first-tour": (cities, "rows", {"color_by": "latitude"}),
        "02-pca": (cities, "circle", {}),
        "03-clustering": (cities, "tree", {"clustering": classes}),
        "04-ca": (EXAMPLES["hair_eye"](), "both", {}),
        "05-mca": (tea, "rows", {"color_by": "where", "ellipses": "concentration"}),
        "06-mixed-data": (fw.famd(fw.datasets.wine()), "rows", {"color_by": "Soil"}),
        "07-mfa": (wine, "rows", {"stars": "all", "barycentres": False}),
        "08-three-way": (EXAMPLES["jobs"](), "columns", {}),
        "09-your-own-data": (fw.pca(fw.datasets.decathlon().iloc[:, :10]), "biplot", {}),
        "10-dashboard": (cities, "rows", {"clustering": classes, "ellipses": "hulls"}),
        "11-geometry": (fw.pca(months), "correlations", {}),
        "12-gaps": (fw.pca(gapped, missing="impute"), "rows", {"gap_regions": True}),
        "13-questions": (tea.between("SPC"), "categories", {"only": ["SPC"]}),
    }


def pictures() -> Iterator[tuple[str, bytes]]:
    """As PNG, by the name of the lesson."""
    for lesson, (analysis, view, options) in _subjects().items():
        figure: Any = fw.plot(analysis, view, figsize=SIZE, legend=False, **options)
        figure.axes[0].set_axis_off()
        figure.savefig(file := BytesIO(), format="png", dpi=140)
        yield lesson, file.getvalue()
