"""What every seeded procedure starts with."""

from collections.abc import Iterator

import numpy as np

from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.engine.progress import Progress, report
from facto_widgets.tables.checks import check_whole
from facto_widgets.text import DataError


def start(analysis: Analysis, seed: int, progress: Progress | None) -> np.random.Generator:
    check_analysis(analysis)
    if obstacle := analysis.sample.redrawing_obstacle:
        raise DataError(obstacle)
    return seeded(seed, progress)


def seeded(seed: int, progress: Progress | None) -> np.random.Generator:
    check_whole("seed", seed, 0)
    if progress is not None and not callable(progress):
        raise DataError("inference.not_a_function", value=repr(progress))
    return np.random.default_rng(seed)


def rounds(count: int, progress: Progress | None) -> Iterator[int]:
    check_whole("replicates", count, 2)
    for done in range(count):
        yield done
        (progress or report)((done + 1) / count)
