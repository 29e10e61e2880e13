"""What the gaps of the active columns say: how many, whether together, and in which rows."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from facto_widgets.analysis.clouds import MUCH_FILLED
from facto_widgets.analysis.result import Analysis
from facto_widgets.engine import inference
from facto_widgets.engine.arrays import Floats, correlations
from facto_widgets.engine.inference import SIGNIFICANCE
from facto_widgets.interpret.characterize import describe_rows
from facto_widgets.interpret.reading.finding import Finding, Remedy, found
from facto_widgets.tables.labels import Label
from facto_widgets.text import MISSING, Message

MOST_COLUMNS = 12
"""Those with most gaps are looked at."""
FEWEST_GAPS = 4
TOGETHER = 0.5
NESTED = 0.8
"""Or this share of one column's gaps lies among the other's."""
TIED = 0.2
"""A smaller correlation is not worth a sentence, however sure it is."""


def gaps(analysis: Analysis) -> Iterator[Finding]:
    sample = analysis.sample
    filled, shares = analysis.filled_cells, analysis.filled_shares
    if not shares[sample.active].any():
        return
    by_model = analysis.imputation and sample.filled and analysis.imputation.n_axes
    key = "gaps.reading" if by_model else "gaps.reading_means"
    sentences = [Message(key, share=100 * float(shares[sample.active].mean())), *_beyond(analysis)]
    rows = {column: sample.table.gaps(column) for column in filled}
    columns = sorted(rows, key=lambda column: -len(rows[column]))[:MOST_COLUMNS]
    absent = np.zeros((len(shares), len(columns)))
    for k, column in enumerate(columns):
        absent[rows[column], k] = 1
    enough = np.flatnonzero(sample.active @ absent >= FEWEST_GAPS)
    if sample.testable and len(enough):
        columns, absent = [columns[k] for k in enough], absent[:, enough]
        sentences += [*_together(analysis, columns, absent), *_tied(analysis, columns, absent)]
    yield found("gaps", None, *sentences, positions=np.flatnonzero(shares >= MUCH_FILLED))


def _beyond(analysis: Analysis) -> Iterator[Message]:
    """The model is linear, and knows nothing of a quantity's not being negative."""
    table, filled = analysis.table, analysis.filled_cells
    numbers = (column for column in filled if isinstance(filled[column][1], np.ndarray))
    if odd := [c for c in numbers if filled[c][1].min() < 0 <= np.nanmin(table.raw_numbers(c))]:
        yield Message("gaps.negative", columns=odd)


def _together(analysis: Analysis, columns: list[Label], absent: Floats) -> Iterator[Message]:
    """The columns that the one with most such partners goes missing with."""
    sample, count = analysis.sample, len(columns)
    links = correlations(absent, absent, sample.weights)
    sure = inference.correlation_p_values(links, np.array(sample.effective_size - 2))
    both = absent.T @ absent
    nested = both >= NESTED * np.minimum(both.diagonal(), both.diagonal()[:, None])
    strong = ((links >= TOGETHER) | (nested & (links > 0))) & (both >= FEWEST_GAPS)
    strong &= sure * count * (count - 1) <= SIGNIFICANCE
    if (named := strong[strong.sum(axis=1).argmax()]).sum() > 1:
        yield Message("gaps.together", columns=list(compress(columns, named)))


def _tied(analysis: Analysis, columns: list[Label], absent: Floats) -> Iterator[Message]:
    """The clearest trait of the rows that lack a column, among the values that are known."""
    traits, tests = [], 0
    for column, lacking in zip(columns, absent.T, strict=True):
        described = describe_rows(analysis, lacking.astype(np.intp), [0, 1], without=[column])
        for table in (described.numeric, described.categories):
            lines = table[table.index.get_level_values(0) == 1].dropna(subset="p_value")
            tests += len(lines)
            for (_, *label), p_value, score in zip(
                lines.index, lines["p_value"], lines["v_test"], strict=True
            ):
                if len(label) == 1 or (label[1] != MISSING and score > 0):
                    traits.append((p_value, -abs(score), column, tuple(label), score))
    if not traits:
        return
    p_value, _, column, label, score = min(traits, key=lambda trait: trait[:2])
    if p_value * tests <= SIGNIFICANCE / 2 and score**2 * analysis.sample.squares.sum() >= TIED**2:
        way = "among" if len(label) > 1 else "higher" if score > 0 else "lower"
        yield Message(f"gaps.{way}", column=column, other=label if len(label) > 1 else label[0])


def gap_categories(analysis: Analysis, axes: list[int]) -> Iterator[Finding]:
    """Gaps that are active categories can make an axis of non-response."""
    cloud = analysis.categories
    is_gap = cloud.is_active & np.array([level == MISSING for _, level in cloud.labels], bool)
    if not is_gap.any():
        return
    share = 100 * float(cloud.shares[is_gap].sum() / cloud.shares[cloud.is_active].sum())
    heavy = np.flatnonzero(
        is_gap & (cloud.contributions_on(axes) >= cloud.mean_contribution).any(1)
    )
    sentences, labels = [Message("reading.gap_categories", share=share)], cloud.labels_at(heavy)
    if labels:
        sentences.append(Message("reading.gaps_shape_axes", names=[x for x, _ in labels]))
    remedy = Remedy("passive", tuple(labels), Message("reading.make_passive", names=labels))
    remedies = (remedy,) if labels else ()
    yield found(
        "gap_categories", None, *sentences, cloud="categories", positions=heavy, remedies=remedies
    )
