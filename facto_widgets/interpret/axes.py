"""The variables and categories most tied to an axis."""

from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd

from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.engine.arrays import Floats
from facto_widgets.engine.inference import SIGNIFICANCE, normal_p_values
from facto_widgets.interpret.significance import correlation_p_values, ratio_p_values
from facto_widgets.tables.checks import checked
from facto_widgets.text import DataError, Message, Speaker
from facto_widgets.text.markup import plain_table, tag


@dataclass(frozen=True, eq=False)
class AxisDescription:
    """For active variables the probabilities rank, and are no test: these built the axis."""

    axis: int
    variables: pd.DataFrame
    """Numeric variables, by decreasing correlation."""
    links: pd.DataFrame
    """Categorical variables, by decreasing η²."""
    categories: pd.DataFrame
    """By decreasing test value."""
    columns: pd.DataFrame
    """Columns of counts, by decreasing coordinate."""
    notes: tuple[Message, ...]

    def _repr_html_(self) -> str:
        say = Speaker()
        tables = (
            plain_table(
                ["", *table.columns],
                (
                    [say.label(label), *(say.number(x, ".3g") for x in line), str(active)]
                    for label, *line, active in table.itertuples()
                ),
            )
            for table in (self.variables, self.links, self.categories, self.columns)
            if len(table)
        )
        title = tag("strong", say("word.dimension", axis=self.axis))
        return tag("div", title, tables, (tag("p", note) for note in self.notes))._repr_html_()


@checked
def describe_axis(
    analysis: Analysis, axis: int, *, threshold: float = SIGNIFICANCE
) -> AxisDescription:
    """What is tied to an axis with a probability of at most `threshold`.

    Where nothing can be tested, as with shares, every line is given, with no probability.

    >>> import facto_widgets as fw
    >>> pca = fw.pca(fw.datasets.temperatures(), supplementary="mean")
    >>> fw.describe_axis(pca, 1).variables.index[0]
    'mean'
    """
    check_analysis(analysis)
    if not isinstance(threshold, Real) or not 0 <= float(threshold) <= 1:
        raise DataError("inference.not_a_probability", value=repr(threshold))
    s, sample = analysis.check_axis(axis) - 1, analysis.sample
    numeric, categories, links = analysis.variables, analysis.categories, analysis.links
    correlations, scores = numeric.cosines[:, s], categories.scores[:, s]
    categorical = slice(len(numeric), None)
    ratios, of_ratios = links.positions[categorical, s], ratio_p_values(analysis, s)
    notes = []
    if sample.obstacle:
        notes.append(Message(sample.obstacle))
    elif untestable := links.index[categorical][np.isnan(of_ratios)].tolist():
        notes.append(Message("note.untestable", columns=untestable))

    def table(index: "pd.Index", active: np.ndarray, **figures: Floats) -> pd.DataFrame:
        frame = pd.DataFrame(figures | {"active": active}, index)
        if "p_value" in figures and sample.testable:
            frame = frame[frame["p_value"] <= threshold]
        return frame.sort_values(next(iter(figures)), ascending=False, kind="stable")

    columns = analysis.columns
    return AxisDescription(
        axis,
        table(
            numeric.index,
            numeric.is_active,
            correlation=correlations,
            p_value=correlation_p_values(analysis, s),
        ),
        table(
            links.index[categorical],
            links.is_active[categorical],
            eta2=ratios,
            p_value=of_ratios,
        ),
        table(
            categories.index,
            categories.is_active,
            v_test=scores,
            coordinate=categories.positions[:, s],
            p_value=normal_p_values(scores),
        ),
        table(
            columns.index,
            columns.is_active,
            coordinate=columns.positions[:, s],
            contribution=columns.contributions_on([s])[:, 0],
        ),
        tuple(notes),
    )
