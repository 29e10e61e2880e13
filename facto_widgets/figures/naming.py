"""Which points get a label, and what it says."""

import numpy as np

from facto_widgets.analysis.clouds import Barycentres, Cloud
from facto_widgets.engine.arrays import Floats, Ints, largest, ratio
from facto_widgets.figures.look import Look
from facto_widgets.tables.table import Label, Table
from facto_widgets.text import Speaker

LONGEST = 24
MOST_LABELS = 400
ALL_ROWS_UP_TO = 70
FEW_ROWS = 10
AUTO_LABELS = 80
CROWD = 300
"""Beyond this many points, labels would hide the cloud, so only a few are placed."""


def shortened(text: str, length: int = LONGEST) -> str:
    """Long names often differ only in their last word, so it is the middle that goes."""
    text, tail = " ".join(text.split()), 2 * length // 5
    if len(text) <= length:
        return text
    return f"{text[: length - tail - 1].rstrip()}…{text[len(text) - tail :].lstrip()}"


def short_label(label: Label, say: Speaker, length: int = LONGEST) -> str:
    """The parts of a label share the room, so that a long variable cannot hide its category."""
    if not isinstance(label, tuple):
        return shortened(say.label(label), length)
    parts, room = [say.label(part) for part in label], length
    while room > 1 and sum(min(len(part), room) for part in parts) > length:
        room -= 1
    return say.label(tuple(shortened(part, room) for part in parts))


def other_name(table: Table, column: Label, say: Speaker) -> str | None:
    """What to tell on hover: a variable's label or, where that is written already, its name."""
    return str(column) if column in say.stand_ins else table.descriptions.get(column)


def point_names(cloud: Cloud, positions: Ints, say: Speaker, length: int = LONGEST) -> list[str]:
    """Categories go by their own name if that is enough for all, and else with their variable."""
    labels = cloud.labels_at(positions)
    if isinstance(cloud, Barycentres):
        levels = [level for _, level in cloud.labels]
        if all(isinstance(level, str) for level in levels) and len(set(levels)) == len(levels):
            labels = [level for _, level in labels]
    return [short_label(label, say, length) for label in labels]


def labelled(name: str, cloud: Cloud, drawn: Ints, chosen: Ints, look: Look) -> tuple[Ints, Floats]:
    """The points of `drawn` to label, and how telling each is, up to 2 if it is selected."""
    rule, axes = look.display.row_labels if name == "rows" else look.display.labels, look.dimensions
    active, weights = cloud.is_active[drawn], cloud.weights[drawn]
    squares = np.sum([cloud.positions[drawn, axis] ** 2 for axis in axes], axis=0)
    inertias = (
        weights * squares if cloud.inertias is None else cloud.inertias[drawn][:, axes].sum(axis=1)
    )
    scores = np.where(
        active, ratio(inertias, inertias.max(initial=0)), ratio(squares, squares.max(initial=0)) / 2
    )
    # What the rows are read by comes before them; a throng, or many supplementary points, after.
    scores += 0.5 * (name != "rows")
    if len(drawn) > CROWD and name != "rows":
        scores /= 1000
    elif np.count_nonzero(~active) > FEW_ROWS:
        scores[~active] /= 1000
    if rule == "contribution":
        mean = cloud.eigenvalues[axes].sum() * cloud.mean_contribution / 100
        scores[inertias < mean * (1 - 1e-9)] = -1
    elif rule == "cos2":
        scores[cloud.cos2_on(axes).sum(axis=1)[drawn] < look.display.min_cos2] = -1
    count = {"none": 0, "auto": AUTO_LABELS}.get(rule, MOST_LABELS)
    if rule == "auto" and name == "rows" and len(cloud) > ALL_ROWS_UP_TO:
        count = FEW_ROWS
    elif rule == "auto" and len(drawn) > CROWD:
        count = 2 * FEW_ROWS
    if 0 < len(chosen) <= FEW_ROWS + 5:
        scores[np.isin(drawn, chosen)] = 2
        count += int((scores == 2).sum())
    best = largest(scores, count, at_least=0)
    return drawn[best], scores[best]
