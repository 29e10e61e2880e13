"""Three-way frequency tables: CA with supplementary elements, a model, and a split of inertia."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.codings import Counts
from facto_widgets.analysis.fit import Trail
from facto_widgets.analysis.fitting import analyse, method
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.roles import Reader
from facto_widgets.analysis.sample import RowOptions
from facto_widgets.analysis.specification import Specification
from facto_widgets.analysis.tree import Plan, Request
from facto_widgets.engine.arrays import Floats, ratio
from facto_widgets.tables.calls import Call
from facto_widgets.tables.crossing import Weights
from facto_widgets.tables.cube import Cube, read_cube
from facto_widgets.tables.table import Data, Label, Labels, Table, flat_index
from facto_widgets.text import DataError, Message, check_choice

TOTAL = "total"
ANALYSES = ("summed", "juxtaposed", "within")


@dataclass(frozen=True, eq=False, repr=False)
class ThreeWay:
    """Counts by rows, columns and layers. Each method gives an ordinary `Analysis`."""

    cube: Cube
    active_rows: list[int]
    active_columns: list[int]
    active_layers: list[int]
    supplementary_layers: list[int]
    total_rows: list[int]
    """The rows that are supplementary because they are totals."""
    notes: tuple[Message, ...]
    n_axes: int
    source: Any = None
    specification: Specification = Specification("three_way")  # noqa: RUF009

    def __repr__(self) -> str:
        sides = zip(self.cube.names, self.cube.levels, strict=True)
        return f"<ThreeWay {' × '.join(f'{name} ({len(levels)})' for name, levels in sides)}>"

    def margin(self, rows: Label, columns: Label) -> Analysis:
        """The CA of two of the three variables, summed over the third."""
        for name in (rows, columns):
            check_choice("margin", name, self.cube.names)
        if rows == columns:
            raise DataError("error.three_variables")
        first, second = self.cube.names.index(rows), self.cube.names.index(columns)

        third = 3 - first - second
        active = self.active_rows, self.active_columns, self.active_layers
        shown = [*(range(len(levels)) for levels in self.cube.levels[:2]), self.active_layers]
        shown[third] = active[third]
        down, across = (self.cube.index(side)[shown[side]] for side in (first, second))

        def build(counts: Floats) -> pd.DataFrame:
            cells = counts[np.ix_(*shown)].transpose(first, second, third)
            return pd.DataFrame(cells.sum(axis=2), down, across)

        lines = [[shown[side].index(k) for k in active[side]] for side in (first, second)]
        analysis = self._ca(self.cube.table(build), lines[0], lines[1])
        if first:
            analysis = replace(analysis, total_rows=analysis.total_rows[:0])
        return self._own(analysis, "margin", rows, columns)

    def summed(self, base: Label = None) -> Analysis:
        """What do the layers have in common? The CA of their sum, or of the layer `base`.

        Every layer's rows, columns and totals are supplementary points, such as "farmer · men".
        """
        rows, columns, layers = self.cube.levels
        chosen = self.active_layers if base is None else self.cube.find(2, base)
        shown = sorted({*self.active_layers, *self.supplementary_layers})
        names, total = [layers[t] for t in shown], _unused(TOTAL, [*rows, *columns])
        extra_rows, extra_columns = (
            [_at(x, t) for t in names for x in side] + [_at(total, t) for t in names]
            for side in (rows, columns)
        )
        crossing = np.full((len(extra_rows), len(extra_columns)), np.nan)
        index = flat_index([*rows, *extra_rows], name=self.cube.names[0])
        labels = flat_index([*columns, *extra_columns], self.cube.names[1])

        def build(counts: Floats) -> pd.DataFrame:
            layered = [counts[:, :, t] for t in shown]
            below = [*layered, counts[self.active_rows].sum(axis=0).T[shown]]
            beside = [*layered, counts[:, self.active_columns].sum(axis=1)[:, shown]]
            cells = [[counts[:, :, chosen].sum(axis=2), *beside], [np.vstack(below), crossing]]
            return pd.DataFrame(np.block(cells), index, labels)

        analysis = self._ca(self.cube.table(build), self.active_rows, self.active_columns)
        trails = [
            trail
            for cloud, side in (("rows", rows), ("columns", columns))
            for x in side
            for trail in self._join(cloud, x, [_at(x, t) for t in names])
        ]
        homes = {
            cloud: dict(zip(extras, [*np.repeat(shown, len(side)), *shown], strict=True))
            for cloud, side, extras in (
                ("rows", rows, extra_rows),
                ("columns", columns, extra_columns),
            )
        }
        analysis = self._annotated(analysis, trails, homes)
        return self._own(analysis, "summed", *([] if base is None else [base]))

    def juxtaposed(self) -> Analysis:
        """How do the rows relate to each column in each layer? The CA of the layers side by side.

        Both margins are supplementary. Its `partial_axes` are the factors of the sum and of each
        layer, and ``split_inertia(name, of="columns")`` splits by either variable.
        """
        analysis = self._side_by_side(model=False)
        fit = replace(analysis.fit, other_factors=self._other_factors(analysis))
        return self._own(replace(analysis, fit=fit), "juxtaposed")

    def within(self) -> Analysis:
        """What tells the layers apart, for a given column? The juxtaposed table, less the sum."""
        return self._own(self._side_by_side(model=True), "within")

    def _side_by_side(self, model: bool) -> Analysis:
        _, columns, layers = self.cube.levels
        shown = sorted({*self.active_layers, *self.supplementary_layers})
        total = _unused(TOTAL, [*columns, *layers])
        built = [(columns[j], layers[t]) for t in self.active_layers for j in self.active_columns]

        def build(counts: Floats) -> pd.DataFrame:
            cells = {(x, layers[t]): counts[:, j, t] for t in shown for j, x in enumerate(columns)}
            if model:  # other columns have no place in this space, centred column by column
                cells = {label: cells[label] for label in built}
            else:
                active = counts[:, :, self.active_layers]
                cells |= {(x, total): active[:, j].sum(axis=1) for j, x in enumerate(columns)}
                by_layer = counts[:, self.active_columns].sum(axis=1)
                cells |= {(total, layers[t]): by_layer[:, t] for t in shown}
            labels = pd.MultiIndex.from_tuples(list(cells), names=self.cube.names[1:])
            return pd.DataFrame(np.column_stack(list(cells.values())), self.cube.index(0), labels)

        table = self.cube.table(build)
        building = table.columns.get_indexer(pd.Index(built)).tolist()
        analysis = self._ca(
            table, self.active_rows, building, Table(self._model(table)) if model else None
        )
        trails = [
            trail
            for x in columns
            for trail in self._join(
                "columns", None if model else (x, total), [(x, layers[t]) for t in shown]
            )
        ]
        homes = {
            label: layers.index(label[1]) for label in table.columns.tolist() if label[1] in layers
        }
        return self._annotated(analysis, trails, {"columns": homes})

    def _ca(
        self, table: pd.DataFrame, rows: list[int], columns: list[int], model: Table | None = None
    ) -> Analysis:
        """With these lines active and the others supplementary, whatever they look like."""
        reader = Reader(own := Table.of(table), notes=list(self.notes))
        active = [own.columns[position] for position in columns]
        others = [own.columns[position] for position in np.delete(range(table.shape[1]), columns)]
        plan = Plan("ca", (Request(Counts, active, {"model": model}),))
        aside = RowOptions(own.name_rows(np.delete(range(len(table)), rows)))
        analysis = analyse(reader, plan, (Request(Counts, others),), aside, self.n_axes, "active")
        return replace(analysis, total_rows=np.array(self.total_rows, np.intp))

    def _annotated(
        self, analysis: Analysis, trails: list[Trail], homes: dict[str, dict[Label, int]]
    ) -> Analysis:
        names = self.cube.levels[2]
        layers = {
            cloud: {x: names[t] for x, t in points.items()} for cloud, points in homes.items()
        }
        return replace(analysis, fit=replace(analysis.fit, trails=tuple(trails), layers=layers))

    def _model(self, table: pd.DataFrame) -> pd.DataFrame:
        """f_ij· f_·jt / f_·j·, which makes rows and layers independent within each column."""
        counts = self.cube.counts[:, self.active_columns][:, :, self.active_layers]
        by_layer = counts[self.active_rows].sum(axis=0)
        shares = ratio(by_layer, by_layer.sum(axis=1, keepdims=True))
        cells = np.einsum("ij,jt->itj", counts.sum(axis=2), shares)
        return pd.DataFrame(cells.reshape(table.shape), table.index, table.columns)

    def _other_factors(self, juxtaposed: Analysis) -> dict[Label, Floats]:
        """Row factors of the sum and of each layer, the latter weighted by the layer's profile."""
        sample, layers = juxtaposed.fit.sample, self.cube.levels[2]
        counts = self.cube.counts[sample.positions][:, self.active_columns]
        active = np.flatnonzero(sample.active).tolist(), list(range(counts.shape[1]))
        tables = {_unused(TOTAL, layers): counts[:, :, self.active_layers].sum(axis=2)}
        tables |= {layers[t]: counts[:, :, t] for t in self.active_layers}
        found: dict[Label, Floats] = {}
        for name, cells in tables.items():
            try:
                fit = self._ca(pd.DataFrame(cells * sample.active[:, None]), *active).fit
            except DataError:  # a layer with no structure of its own has no factor to compare
                continue
            rows = fit.sample.positions
            found[name] = np.zeros((len(sample.weights), fit.n_axes))
            found[name][rows] = fit.factors * (fit.sample.weights / sample.weights[rows])[:, None]
        return found

    def _join(self, cloud: str, centre: Label, points: list[Label]) -> list[Trail]:
        """A path through ordered layers, or else a star from the element's mean point."""
        if self.cube.ordered or centre is None:
            return [Trail(cloud, pair) for pair in pairwise(points)]
        return [Trail(cloud, (centre, point)) for point in points]

    def _own(self, analysis: Analysis, name: str, *arguments: Any) -> Analysis:
        specification = replace(self.specification, part=Call(name, arguments))
        return replace(analysis, source=self.source, specification=specification)


def _at(element: Label, layer: Label) -> str:
    return f"{element} · {layer}"


def _unused(name: str, taken: list[Label]) -> str:
    return _unused(f"{name}*", taken) if name in taken else name


@method
def three_way(
    data: Data | Mapping[Label, Data],
    *,
    rows: Label = None,
    columns: Label = None,
    layers: Label = None,
    counts: Weights = None,
    weights: Weights = None,
    active_layers: Labels = None,
    supplementary_layers: Labels = (),
    active_columns: Labels = None,
    supplementary_rows: Labels = (),
    total_rows: str = "supplementary",
    n_axes: int = 10,
) -> ThreeWay:
    """Compare several contingency tables: long-form counts, records, or a mapping of tables.

    Absent cells are zeros. A mapping's three variables are "row", "column" and "layer", unless
    its tables' axes have names. With `active_layers`, the layers named nowhere are left out.
    Records may have survey `weights`. The columns outside `active_columns` are supplementary,
    and so by default are the totals on all three sides.

    >>> import facto_widgets as fw
    >>> table = fw.datasets.jobs()
    >>> jobs = fw.three_way(table, rows="job", columns="diploma", layers="sex", counts="count")
    >>> float(jobs.within().eigenvalues["eigenvalue"].sum().round(3))
    0.386
    """
    check_choice("total_rows", total_rows, ("supplementary", "active"))
    cube = read_cube(data, rows, columns, layers, counts, weights)
    chosen, projected = cube.layer_roles(active_layers, supplementary_layers)
    if not chosen:
        raise DataError("error.no_active_layer")
    across = cube.details(1) if active_columns is None else cube.find(1, active_columns)
    if not across:
        raise DataError("error.nothing_active")
    totals = cube.totals[0] if total_rows == "supplementary" else []
    aside = cube.find(0, supplementary_rows)
    down = [row for row in range(len(cube.levels[0])) if row not in {*aside, *totals}]
    named_layers = cube.find(2, supplementary_layers)
    unnamed = (
        ("role.total_rows", "rows", [row for row in totals if row not in aside]),
        ("role.totals", "columns", cube.totals[1] if active_columns is None else []),
        ("note.total_layers", "layers", [t for t in projected if t not in named_layers]),
    )
    notes = tuple(
        Message(key, **{name: [levels[k] for k in found]})
        for (key, name, found), levels in zip(unnamed, cube.levels, strict=True)
        if found
    )
    return ThreeWay(cube, down, across, chosen, projected, totals, notes, n_axes)
