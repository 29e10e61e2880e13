"""The table under an axis: the figures of every point that its sentences name."""

import numpy as np

from facto_widgets.analysis.clouds import Barycentres, Directions
from facto_widgets.analysis.result import Analysis
from facto_widgets.interpret.reading.finding import Evidence, Finding
from facto_widgets.text import Message

COLUMNS = {
    "correlation": ".2f",
    "coordinate": ".2f",
    "contribution": ".1%",
    "cos2": ".2f",
    "v_test": ".1f",
}


def axis_table(analysis: Analysis, s: int, findings: list[Finding]) -> Evidence | None:
    lines = []
    for name in ("variables", "categories", "columns", "rows"):
        cloud = analysis.cloud(name)
        at = np.unique([k for x in findings for k in x.named.get(name, ())]).astype(np.intp)
        if not len(at):
            continue
        at = at[np.lexsort((-cloud.positions[at, s], ~cloud.is_active[at]))]
        figures = np.full((len(at), len(COLUMNS)), np.nan)
        figures[:, 2] = cloud.contributions_on([s])[at, 0]
        if isinstance(cloud, Directions):
            figures[:, 0] = cloud.cosines[at, s]
        else:
            figures[:, 1], figures[:, 3] = cloud.positions[at, s], cloud.cos2_on([s])[at, 0]
        if isinstance(cloud, Barycentres):
            figures[:, 4] = np.where(cloud.is_active[at], np.nan, cloud.scores[at, s])
        lines += list(
            zip(cloud.labels_at(at), cloud.is_used[at].tolist(), figures.tolist(), strict=True)
        )
    if not lines:
        return None
    titles, caption = [Message(f"term.{name}") for name in COLUMNS], []
    if outliers := [x.sentences[1].places for x in findings if x.kind == "outlier"]:
        caption += [Message("reading.outlier_figures", **places) for places in outliers]
    elif not analysis.explanatory:
        caption.append(_half(analysis, s))
    if not s and not all(active for _, active, _ in lines):
        caption.append(Message("reading.italics"))
    size = np.sqrt(analysis.solution.eigenvalues[s])
    specs = COLUMNS | {"coordinate": ".2f" if 0.1 <= size < 1e5 else ".3g"}
    return Evidence(titles, list(specs.values()), lines, tuple(caption))


def _half(analysis: Analysis, s: int) -> Message:
    """How few rows make half of the axis; or what share of the individuals, if rows are counted."""
    rows = analysis.rows
    shares = np.nan_to_num(rows.contributions_on([s])[:, 0])
    if analysis.sample.repeats_rows:
        order = np.argsort(-np.square(rows.positions[:, s]))
        share = np.interp(50, np.cumsum([0, *shares[order]]), np.cumsum([0, *rows.weights[order]]))
        return Message("reading.half_of_individuals", share=100 * float(share))
    count = int(np.count_nonzero(np.cumsum(np.sort(shares)[::-1]) < 50 - 1e-9)) + 1
    return Message("reading.half", count=count, total=int(rows.is_active.sum()))
