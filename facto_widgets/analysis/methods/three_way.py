"""Three-way frequency tables: CA with supplementary elements, a model, and a split of inertia."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, pairwise
from typing import ClassVar

import numpy as np
import pandas as pd

from facto_widgets.analysis.building import analyse, method
from facto_widgets.analysis.clouds import Cloud
from facto_widgets.analysis.codings import Counts
from facto_widgets.analysis.default_roles import Reader
from facto_widgets.analysis.derived.derivation import recorded
from facto_widgets.analysis.groups.definitions import Group
from facto_widgets.analysis.groups.outline import ROLES, Outline
from facto_widgets.analysis.groups.partial_axes import of_factors
from facto_widgets.analysis.plan import Plan, Request
from facto_widgets.analysis.recipe import Recipe
from facto_widgets.analysis.result import CLOUDS, Analysis
from facto_widgets.analysis.sample import RowOptions, TotalRows
from facto_widgets.analysis.sides import Sides
from facto_widgets.analysis.source import Source
from facto_widgets.engine.arrays import Floats, ratio
from facto_widgets.tables.calls import Call
from facto_widgets.tables.crossing import Weights
from facto_widgets.tables.cube import Cube, read_cube
from facto_widgets.tables.labels import Label, Labels, flat_index
from facto_widgets.tables.table import Data, Table
from facto_widgets.text import DataError, Message, check_choice

TOTAL = "total"
Trail = tuple[Label, ...]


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
    recipe: Recipe
    method: ClassVar = "three_way"

    def __repr__(self) -> str:
        sides = zip(self.cube.names, self.cube.levels, strict=True)
        return f"<ThreeWay {' × '.join(f'{name} ({len(levels)})' for name, levels in sides)}>"

    @recorded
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
        return self._described(analysis, lambda layer: ("active", "out"), shows_rows=not first)

    @recorded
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
        clouds = {}
        for cloud, side, extras in ("rows", rows, extra_rows), ("columns", columns, extra_columns):
            trails = [trail for x in side for trail in self._join(x, [_at(x, t) for t in names])]
            homes = [layers[t] for t in (*np.repeat(shown, len(side)), *shown)]
            clouds[cloud] = partial(_layered, cloud, dict(zip(extras, homes, strict=True)), trails)

        def possible(layer: int) -> tuple[str, ...]:
            if base is None:
                return ROLES
            return ("active",) if layer in chosen else ("supplementary", "out")

        return self._described(replace(analysis, own_clouds=clouds), possible)

    @recorded
    def juxtaposed(self) -> Analysis:
        """How do the rows relate to each column in each layer? The CA of the layers side by side.

        Both margins are supplementary. Its `partial_axes` are the factors of the sum and of each
        layer, and ``split_inertia(name, of="columns")`` splits by either variable.
        """
        analysis = self._side_by_side(model=False)
        compared = {"partial_axes": partial(_compared, self._other_factors(analysis))}
        analysis = replace(analysis, own_clouds={**analysis.own_clouds, **compared})
        return self._described(analysis, lambda layer: ROLES)

    @recorded
    def within(self) -> Analysis:
        """What tells the layers apart, for a given column? The juxtaposed table, less the sum."""
        return self._described(self._side_by_side(model=True), lambda layer: ("active", "out"))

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
            for trail in self._join(None if model else (x, total), [(x, layers[t]) for t in shown])
        ]
        homes = {label: label[1] for label in table.columns.tolist() if label[1] in layers}
        return replace(
            analysis, own_clouds={"columns": partial(_layered, "columns", homes, trails)}
        )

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

    def _described(
        self,
        analysis: Analysis,
        possible: Callable[[int], tuple[str, ...]],
        shows_rows: bool = True,
    ) -> Analysis:
        """With its layers, the roles that each can have in it, and the other analyses."""
        names, layers = self.cube.names, self.cube.levels[2]
        roles = dict.fromkeys(range(len(layers)), "out")
        roles |= dict.fromkeys(self.active_layers, "active")
        roles |= dict.fromkeys(self.supplementary_layers, "supplementary")
        outline = Outline(
            {(layer,): Group([]) for layer in layers},
            {(layers[t],): role for t, role in roles.items()},
            "layers",
            {(layer,): possible(t) for t, layer in enumerate(layers)},
            active_by_default=False,  # totals are not
        )
        analyses = (
            *map(Call, ("summed", "juxtaposed", "within")),
            *(Call("summed", (layer,)) for layer in layers),
            *(Call("margin", pair) for pair in combinations(names, 2)),
        )
        sides = Sides(names, self.cube.own_names or names, analyses, shows_rows)
        return replace(analysis, outline=outline, sides=sides)

    def _model(self, table: pd.DataFrame) -> pd.DataFrame:
        """f_ij· f_·jt / f_·j·, which makes rows and layers independent within each column."""
        counts = self.cube.counts[:, self.active_columns][:, :, self.active_layers]
        by_layer = counts[self.active_rows].sum(axis=0)
        shares = ratio(by_layer, by_layer.sum(axis=1, keepdims=True))
        cells = np.einsum("ij,jt->itj", counts.sum(axis=2), shares)
        return pd.DataFrame(cells.reshape(table.shape), table.index, table.columns)

    def _other_factors(self, juxtaposed: Analysis) -> dict[Label, Floats]:
        """Row factors of the sum and of each layer, the latter weighted by the layer's profile."""
        sample, layers = juxtaposed.solution.sample, self.cube.levels[2]
        counts = self.cube.counts[sample.positions][:, self.active_columns]
        active = np.flatnonzero(sample.active).tolist(), list(range(counts.shape[1]))
        tables = {_unused(TOTAL, layers): counts[:, :, self.active_layers].sum(axis=2)}
        tables |= {layers[t]: counts[:, :, t] for t in self.active_layers}
        found: dict[Label, Floats] = {}
        for name, cells in tables.items():
            try:
                solution = self._ca(pd.DataFrame(cells * sample.active[:, None]), *active).solution
            except DataError:  # a layer with no structure of its own has no factor to compare
                continue
            rows = solution.sample.positions
            found[name] = np.zeros((len(sample.weights), solution.n_axes))
            found[name][rows] = (
                solution.factors * (solution.sample.weights / sample.weights[rows])[:, None]
            )
        return found

    def _join(self, centre: Label, points: list[Label]) -> list[Trail]:
        """A path through ordered layers, or else a star from the element's mean point."""
        if self.cube.ordered or centre is None:
            return list(pairwise(points))
        return [(centre, point) for point in points]


def _layered(
    name: str, homes: dict[Label, Label], trails: list[Trail], analysis: Analysis
) -> Cloud:
    """The usual cloud, with the layer that each point comes from."""
    cloud = CLOUDS[name](analysis)
    paths = tuple((homes[label],) if label in homes else () for label in cloud.index)
    return replace(cloud, groups=paths, trails=tuple(trails))


def _compared(factors: dict[Label, Floats], analysis: Analysis) -> Cloud:
    return of_factors(analysis.solution, factors)


def _at(element: Label, layer: Label) -> str:
    return f"{element} · {layer}"


def _unused(name: str, taken: list[Label]) -> str:
    return _unused(f"{name}*", taken) if name in taken else name


@method(sides=("rows", "columns", "layers"), usual=Call("summed"))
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
    total_rows: TotalRows = "supplementary",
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
    recipe = Recipe(Source(data), "three_way")
    return ThreeWay(cube, down, across, chosen, projected, totals, notes, n_axes, recipe)
