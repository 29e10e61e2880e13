"""Which points get a label, and what it says."""

import numpy as np

from facto_widgets.analysis.clouds import RARE, Barycentres, Cloud
from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats, Ints, Mask, largest, ratio
from facto_widgets.engine.inference import TEST_VALUE
from facto_widgets.figures.look import Look
from facto_widgets.tables.labels import Label, among
from facto_widgets.tables.table import Table
from facto_widgets.text import MISSING, Speaker

LONGEST = 30
LONGEST_PAIR = 42
MOST_LABELS = 400
ALL_ROWS_UP_TO = 70
FEW_ROWS = 10
FEW_POINTS = 30
"""Up to this many categories or columns are all labelled; of more, those that tell something."""
AUTO_LABELS = 80
CROWD = 300
"""Beyond this many points, labels would hide the cloud, so only a few are placed."""
RULING_SHARE = 15
"""A tiny category that makes this percentage of an axis must be named all the same."""
SHORTEST_PREFIX = 12


def shortened(text: str, length: int = LONGEST) -> str:
    """Long names often differ only in their last word, so the middle goes, by words if it can."""
    text, tail = " ".join(text.split()), 2 * length // 5
    if len(text) <= length:
        return text
    end, last = text[len(text) - tail - 1 :], text.rpartition(" ")[2]
    end = end.partition(" ")[2] or (last if len(last) <= 0.6 * length else end[1:])
    start = text[: length - len(end)]
    whole = start.rpartition(" ")[0]
    return f"{whole if 2 * len(whole) >= len(start) else start[:-1].rstrip()}…{end}"


def short_label(label: Label, say: Speaker, length: int = LONGEST) -> str:
    """A category keeps its whole name if it can, and its variable gives way."""
    if not isinstance(label, tuple) or not label:
        return shortened(say.label(label), length)
    *prefixes, last = label
    own = shortened(say.label(last), max(length - SHORTEST_PREFIX, 2 * length // 3))
    room = max((length - len(own)) // max(len(prefixes), 1), min(SHORTEST_PREFIX, length // 2))
    return " · ".join([*(shortened(say.label(part), room) for part in prefixes), own])


def other_name(table: Table, column: Label, say: Speaker) -> str | None:
    """What to tell on hover: a variable's label or, where that is written already, its name."""
    return str(column) if column in say.stand_ins else table.descriptions.get(column)


def point_names(
    cloud: Cloud, positions: Ints, say: Speaker, length: int = LONGEST, with_prefix: int = 0
) -> list[str]:
    """A category brings its variable only if its own name is ambiguous."""
    labels = cloud.labels_at(positions)
    if isinstance(cloud, Barycentres):
        pairs = zip(labels, cloud.ambiguous[positions], strict=True)
        labels = [label if is_ambiguous else label[1] for label, is_ambiguous in pairs]
    return [short_label(x, say, max(length, with_prefix * isinstance(x, tuple))) for x in labels]


def labelled(
    analysis: Analysis, name: str, drawn: Ints, chosen: Ints, look: Look
) -> tuple[Ints, Floats]:
    """The points of `drawn` to label, and how telling each is, up to 2 if the user picked it."""
    cloud, axes = analysis.cloud(name), look.dimensions
    rule = look.display.row_labels if name == "rows" else look.display.labels
    active, weights = cloud.is_active[drawn], cloud.weights[drawn]
    squares = np.sum([cloud.positions[drawn, axis] ** 2 for axis in axes], axis=0)
    inertias = (
        weights * squares if cloud.inertias is None else cloud.inertias[drawn][:, axes].sum(axis=1)
    )
    scores = np.where(
        active, ratio(inertias, inertias.max(initial=0)), ratio(squares, squares.max(initial=0)) / 2
    )
    is_high = inertias >= cloud.eigenvalues[axes].sum() * cloud.mean_contribution / 100 * (1 - 1e-9)
    count = {"none": 0, "auto": AUTO_LABELS}.get(rule, MOST_LABELS)
    if isinstance(cloud, Barycentres):
        scores = _of_categories(cloud, drawn, scores, is_high, look, rule == "auto")
    elif np.count_nonzero(~active) > FEW_ROWS:
        scores[~active] /= 1000
    # What the rows are read by comes before them; a throng, after.
    if name != "rows":
        scores = np.where(scores < 0, -1, scores / 1000 if len(drawn) > CROWD else scores + 0.5)
    if rule == "contribution":
        scores[~is_high] = -1
    elif rule == "cos2":
        scores[cloud.cos2_on(axes).sum(axis=1)[drawn] < look.display.min_cos2] = -1
    elif rule == "auto" and name == "rows" and len(drawn) > _most_named(cloud, look):
        count = FEW_ROWS
        if cloud.is_numbered or look.color_by is not None:  # nobody reads a respondent's number
            scores[active | (np.count_nonzero(~active) > FEW_ROWS)] = -1
    elif rule == "auto" and len(drawn) > CROWD:
        count = 2 * FEW_ROWS
    picked = np.isin(drawn, chosen if len(chosen) <= FEW_ROWS + 5 else [])
    if touched := {*look.rename, *look.offsets}:
        picked |= among(cloud.index[drawn], touched)
    scores[picked] = 2
    best = largest(scores, count + int(picked.sum()), at_least=0)
    return drawn[best], scores[best]


def _most_named(rows: Cloud, look: Look) -> int:
    return FEW_POINTS if rows.is_numbered and look.color_by is not None else ALL_ROWS_UP_TO


def _of_categories(
    cloud: Barycentres, drawn: Ints, scores: Floats, is_high: Mask, look: Look, chooses: bool
) -> Floats:
    """Supplementary ones rank by their test values, beside those that contribute."""
    active, tests = (
        cloud.is_active[drawn],
        np.abs(cloud.scores[drawn][:, look.dimensions]).max(axis=1),
    )
    is_sure = ~(tests < TEST_VALUE)
    tested = np.nan_to_num(tests) * ~active
    scores = np.where(tested > 0, ratio(tested, tested.max(initial=0)) * 0.8, scores)
    if not chooses:
        return scores
    ruling = (
        np.nan_to_num(cloud.contributions_on(look.dimensions)[drawn]).max(axis=1) >= RULING_SHARE
    )
    is_gap = np.array([level == MISSING for _, level in cloud.labels_at(drawn)], bool)
    is_minor = cloud.is_tiny[drawn] | (is_gap & ~is_high)
    if len(drawn) <= FEW_POINTS:
        return np.where(is_minor & ~ruling & (cloud.shares[drawn] < RARE), -1, scores)
    return np.where(ruling | (np.where(active, is_high, is_sure) & ~is_minor), scores, -1)
