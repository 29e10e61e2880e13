"""Three-way frequency tables: CA with supplementary elements, a model, and a split of inertia."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.fit import Trail
from facto_widgets.analysis.fitting import method
from facto_widgets.analysis.methods.ca import ca
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.specification import Specification
from facto_widgets.engine.arrays import Floats, ratio
from facto_widgets.tables.calls import Call
from facto_widgets.tables.crossing import Weights
from facto_widgets.tables.cube import Cube, read_cube
from facto_widgets.tables.table import Data, Label, Labels, flat_index
from facto_widgets.text import DataError, check_choice

TOTAL = "total"
ANALYSES = ("summed", "juxtaposed", "within")


@dataclass(frozen=True, eq=False, repr=False)
class ThreeWay:
    """Counts by rows, columns and layers. Each method gives an ordinary `Analysis`."""

    cube: Cube
    active_layers: list[int]
    supplementary_layers: list[int]
    supplementary_rows: list[Label]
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

        def build(counts: Floats) -> pd.DataFrame:
            active = counts[:, :, self.active_layers].transpose(first, second, 3 - first - second)
            return pd.DataFrame(active.sum(axis=2), sides[first], sides[second])

        sides = self.cube.index(0), self.cube.index(1), self.cube.index(2)[self.active_layers]
        table = self.cube.table(build)
        aside = self.supplementary_rows if first == 0 else []
        return self._own(
            ca(table, supplementary_rows=aside, n_axes=self.n_axes), "margin", rows, columns
        )

    def summed(self, base: Label = None) -> Analysis:
        """What do the layers have in common? The CA of their sum, or of the layer `base`.

        Every layer's rows, columns and totals are supplementary points, such as "farmer · men".
        """
        rows, columns, layers = self.cube.levels
        chosen = self.active_layers if base is None else self.cube.find(2, base)
        shown = sorted({*self.active_layers, *self.supplementary_layers})
        kept = ~self.cube.index(0).isin(self.supplementary_rows)
        names, total = [layers[t] for t in shown], _unused(TOTAL, [*rows, *columns])
        extra_rows, extra_columns = (
            [_at(x, t) for t in names for x in side] + [_at(total, t) for t in names]
            for side in (rows, columns)
        )
        crossing = np.full((len(extra_rows), len(extra_columns)), np.nan)
        index = flat_index([*rows, *extra_rows], name=self.cube.names[0])
        labels = flat_index([*columns, *extra_columns], self.cube.names[1])

        def build(counts: Floats) -> pd.DataFrame:
            below = [counts[:, :, t] for t in shown] + [counts[kept][:, :, shown].sum(axis=0).T]
            beside = [counts[:, :, t] for t in shown] + [counts[:, :, shown].sum(axis=1)]
            cells = [[counts[:, :, chosen].sum(axis=2), *beside], [np.vstack(below), crossing]]
            return pd.DataFrame(np.block(cells), index, labels)

        table = self.cube.table(build)
        aside = [*self.supplementary_rows, *extra_rows]
        analysis = ca(
            table, supplementary=extra_columns, supplementary_rows=aside, n_axes=self.n_axes
        )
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
        built = [(x, layers[t]) for t in self.active_layers for x in columns]

        def build(counts: Floats) -> pd.DataFrame:
            cells = {(x, layers[t]): counts[:, j, t] for t in shown for j, x in enumerate(columns)}
            if model:  # other columns have no place in this space, centred column by column
                cells = {label: cells[label] for label in built}
            else:
                active = counts[:, :, self.active_layers]
                cells |= {(x, total): active[:, j].sum(axis=1) for j, x in enumerate(columns)}
                cells |= {(total, layers[t]): counts[:, :, t].sum(axis=1) for t in shown}
            labels = pd.MultiIndex.from_tuples(list(cells), names=self.cube.names[1:])
            return pd.DataFrame(np.column_stack(list(cells.values())), self.cube.index(0), labels)

        table = self.cube.table(build)
        analysis = ca(
            table,
            supplementary=[label for label in table if label not in built],
            supplementary_rows=self.supplementary_rows,
            model=self._model(table) if model else None,
            n_axes=self.n_axes,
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
        counts = self.cube.counts[:, :, self.active_layers]
        by_layer = counts[~table.index.isin(self.supplementary_rows)].sum(axis=0)
        shares = ratio(by_layer, by_layer.sum(axis=1, keepdims=True))
        cells = np.einsum("ij,jt->itj", counts.sum(axis=2), shares)
        return pd.DataFrame(cells.reshape(table.shape), table.index, table.columns)

    def _other_factors(self, juxtaposed: Analysis) -> dict[Label, Floats]:
        """Row factors of the sum and of each layer, the latter weighted by the layer's profile."""
        sample, counts, layers = juxtaposed.fit.sample, self.cube.counts, self.cube.levels[2]
        tables = {_unused(TOTAL, layers): counts[:, :, self.active_layers].sum(axis=2)}
        tables |= {layers[t]: counts[:, :, t] for t in self.active_layers}
        found: dict[Label, Floats] = {}
        for name, cells in tables.items():
            try:
                fit = ca(cells[sample.positions] * sample.active[:, None], n_axes=self.n_axes).fit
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
    supplementary_rows: Labels = (),
    n_axes: int = 10,
) -> ThreeWay:
    """Compare several contingency tables: long-form counts, records, or a mapping of tables.

    Absent cells are zeros. A mapping's three variables are "row", "column" and "layer", unless
    its tables' axes have names. With `active_layers`, the layers named nowhere are left out.
    Records may have survey `weights`.

    >>> import facto_widgets as fw
    >>> table = fw.datasets.jobs()
    >>> jobs = fw.three_way(table, rows="job", columns="diploma", layers="sex", counts="count")
    >>> float(jobs.within().eigenvalues["eigenvalue"].sum().round(3))
    0.386
    """
    cube = read_cube(data, rows, columns, layers, counts, weights)
    projected = cube.find(2, supplementary_layers)
    chosen = range(len(cube.levels[2])) if active_layers is None else cube.find(2, active_layers)
    if not (active := [layer for layer in chosen if layer not in projected]):
        raise DataError("error.no_active_layer")
    aside = [cube.levels[0][row] for row in cube.find(0, supplementary_rows)]
    return ThreeWay(cube, active, projected, aside, n_axes)
