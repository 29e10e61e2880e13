"""Which points a map draws: `only`, `omit` and `best`."""

from collections.abc import Collection

import numpy as np

from facto_widgets.analysis.groups.paths import group_label
from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Ints, Mask, largest
from facto_widgets.figures.colouring import Colouring
from facto_widgets.figures.look import Look
from facto_widgets.tables.labels import Label, among
from facto_widgets.text import DataError, nearest

PASSIVE = "passive categories"


def role_name(cloud: str, is_active: bool) -> str:
    return f"{'active' if is_active else 'supplementary'} {cloud}"


def _aliases(analysis: Analysis, name: str) -> list[set[Label]]:
    """For each point of a cloud of columns: itself, its variable, its category and its groups."""
    cloud = analysis.cloud(name)
    found = [{label} for label in cloud.labels_at(np.arange(len(cloud)))]
    for own, path in zip(found, cloud.groups, strict=False):
        own.update(path, (group_label(path[: k + 1]) for k in range(len(path))))
    if name == "categories":
        for own, label, active in zip(
            found, analysis.categories.labels, cloud.is_active, strict=True
        ):
            own.update(
                label, [PASSIVE] if label[0] in analysis.sample.columns and not active else []
            )
    return found


def named(analysis: Analysis, look: Look, name: str, names: Collection[Label]) -> Mask:
    cloud, wanted = analysis.cloud(name), set(names)
    found = np.where(cloud.is_used, *(role_name(name, role) in wanted for role in (True, False)))
    if not wanted:
        return found
    if name == "rows":
        found |= among(cloud.index, wanted)
    else:
        found |= np.array([not wanted.isdisjoint(x) for x in _aliases(analysis, name)], bool)
    colouring = Colouring(analysis, look)
    for classes in filter(None, [colouring.classes(name), colouring.shapes(name)]):
        aliases = zip(classes.labels, classes.levels, strict=True)
        found |= np.array(
            [x in wanted or (level in wanted and isinstance(level, str)) for x, level in aliases]
        )[classes.codes]
    return found


def drawn_points(analysis: Analysis, look: Look, name: str, among: Ints | None) -> Ints | None:
    """None if they are all drawn."""
    best = look.display.best if name != "rows" else None
    if not (look.only or look.omit or best):
        return among
    cloud, wanted = analysis.cloud(name), named(analysis, look, name, look.only)
    kept = (wanted | ~wanted.any()) & ~named(analysis, look, name, look.omit)
    if among is not None:
        kept &= np.isin(np.arange(len(cloud)), among)
    if best:
        return np.sort(
            largest(np.where(kept, cloud.cos2_on(look.dimensions).sum(axis=1), -1), best, 0)
        )
    return np.flatnonzero(kept)


def is_known(analysis: Analysis, look: Look, label: Label) -> bool:
    clouds = analysis.clouds
    return label in analysis.table or any(named(analysis, look, x, [label]).any() for x in clouds)


def check_names(analysis: Analysis, look: Look, names: Collection[Label]) -> None:
    for label in (label for label in names if not is_known(analysis, look, label)):
        known = [*analysis.table.columns[:2000], *analysis.rows.index[:2000]]
        raise DataError("view.unknown_name", name=label, hint=nearest(label, known))
