"""What a reader must know before trusting the axes: the units, and the size of the sample."""

from collections.abc import Iterator

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import largest
from facto_widgets.interpret.noise import effective_size
from facto_widgets.interpret.reading import thresholds as rule
from facto_widgets.interpret.reading.finding import Finding, Remedy, found
from facto_widgets.text import Message


def units(analysis: Analysis) -> Iterator[Finding]:
    """Unscaled variables weigh as their variances do, so a few may leave the others no say."""
    cloud = analysis.variables
    inertias = cloud.weights * cloud.squared_distances
    count = int(cloud.is_active.sum())
    if count < 2 or np.allclose(cloud.squared_distances[cloud.is_active], 1) or analysis.origin:
        return
    shares = 100 * inertias / analysis.solution.inertia
    heavy = largest(shares, min(max(count // 3, 1), rule.MOST_NAMED))
    heavy = heavy[: np.count_nonzero(np.cumsum(shares[heavy]) < rule.UNITS_SHARE) + 1]
    usual = np.median(np.delete(inertias, heavy)[np.delete(cloud.is_active, heavy)])
    if shares[heavy].sum() >= rule.UNITS_SHARE and inertias[heavy].max() >= rule.UNITS_LEAD * usual:
        sentence = Message(
            "reading.units", names=cloud.labels_at(heavy), share=float(shares[heavy].sum())
        )
        can_scale = analysis.recipe.accepts("scale")
        remedies = (Remedy("scale", (), Message("reading.scale_them")),) if can_scale else ()
        yield found("units", None, sentence, cloud="variables", positions=heavy, remedies=remedies)


def small_sample(analysis: Analysis) -> Iterator[Finding]:
    size = effective_size(analysis)
    if (
        analysis.links.is_active.any()
        and not analysis.sample.margin
        and size < rule.SMALL_SAMPLE - 1e-6
    ):
        rows = analysis.sample.size
        key = "reading.small_sample" if round(size) == rows else "reading.small_effective_sample"
        yield found("small_sample", None, Message(key, count=rows, size=size))
