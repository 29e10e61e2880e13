"""The tables that papers print."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats, Ints, largest
from facto_widgets.export.document import document_of
from facto_widgets.export.printed import Printed
from facto_widgets.figures.cards import share_spec
from facto_widgets.figures.look import Look
from facto_widgets.figures.sheets.clouds import cloud_sheet
from facto_widgets.figures.sheets.groups import group_sheets
from facto_widgets.figures.sheets.sheet import Column, Sheet, number_spec, term
from facto_widgets.interpret.clustering import Clustering, cluster
from facto_widgets.interpret.traits import telling
from facto_widgets.tables.checks import checked
from facto_widgets.tables.crossing import codes_with_gaps
from facto_widgets.tables.labels import as_list
from facto_widgets.text import DataError, Speaker, check_choice

MOST_AXES = 10
MOST_AT_A_POLE = 15
MOST_TRAITS = 8
MOST_LINES = 2_000


def _percent(say: Speaker, name: str, values: Any, **details: Any) -> Column:
    """The sign goes in the heading, and not in every cell."""
    return Column(say("table.percent", title=say(name)), values, ".1f", **details)


def _counts(analysis: Analysis) -> Floats:
    """Of the individuals in each category, unweighted."""
    sample = analysis.sample
    found: dict[Any, float] = {}
    amounts = sample.weights * sample.size if sample.repeats_rows else sample.active
    for variable in dict.fromkeys(x for x, _ in analysis.categories.labels):
        codes, levels = codes_with_gaps(sample.table, variable)
        found |= {
            (variable, x): n for x, n in zip(levels, np.bincount(codes, amounts), strict=False)
        }
    return np.array([found.get(label, 0) for label in analysis.categories.labels])


def _held(columns: Iterable[Column]) -> list[Column]:
    return [column for column in columns if not np.isnan(column.values).all()]


def eigenvalues(analysis: Analysis, look: Look) -> Printed:
    say, table = look.say, analysis.eigenvalues.head(MOST_AXES)
    values = table.pop("eigenvalue").to_numpy()
    columns = [
        term(
            say,
            "eigenvalue",
            values,
            ",.1f" if values[0] >= 1000 else ".3f" if values[0] >= 0.02 else ".4g",
        )
    ]
    columns += [_percent(say, f"term.{name}", table[name].to_numpy()) for name in table]
    count = analysis.n_dimensions
    note = say("view.first_axes", shown=len(table), total=count) if count > len(table) else ""
    labels: list[tuple[str, ...]] = [(str(axis),) for axis in table.index]
    return Printed(
        analysis, say, say("table.eigenvalues"), [say("term.axis")], labels, columns, note=note
    )


def _pole_lines(analysis: Analysis, look: Look, s: int) -> Iterator[tuple[Any, ...]]:
    """The points above the mean contribution, the variable that brings most coming first."""
    say, counts = look.say, _counts(analysis)
    names = ["variables", "categories", "columns"]
    names += [] if analysis.links.is_active.any() else ["rows"]
    for name in (name for name in names if analysis.cloud(name).is_active.any()):
        cloud = analysis.cloud(name)
        shares = np.nan_to_num(cloud.contributions_on([s])[:, 0])
        high = shares * (shares >= shares.sum() / cloud.is_active.sum() - 1e-9)
        sides = (high * (np.sign(cloud.positions[:, s]) == sign) for sign in (-1, 1))
        at = np.concatenate([largest(side, MOST_AT_A_POLE, 1e-9) for side in sides])
        pairs = [
            x
            if name == "categories"
            else (x, "")
            if name == "variables"
            else (say(f"term.{name}"), x)
            for x in cloud.labels_at(at)
        ]
        totals = {
            x: sum(shares[k] for k, pair in zip(at, pairs, strict=True) if pair[0] == x)
            for x, _ in pairs
        }
        for k, (first, second) in sorted(
            zip(at, pairs, strict=True),
            key=lambda x: (-totals[x[1][0]], str(x[1][0]), -shares[x[0]]),
        ):
            place = (
                analysis.variables.cosines[k, s] if name == "variables" else cloud.positions[k, s]
            )
            yield (
                (look.axis_title(analysis, s + 1), say.label(first), say.label(second)),
                counts[k] if name == "categories" else np.nan,
                *((place, np.nan) if name == "variables" else (np.nan, place)),
                *((shares[k], np.nan) if place < 0 else (np.nan, shares[k])),
            )


def poles(analysis: Analysis, look: Look) -> Printed:
    say = look.say
    labels, *figures = zip(
        *(x for s in look.dimensions for x in _pole_lines(analysis, look, s)), strict=True
    )
    counts, cosines, places, low, high = map(np.array, figures)
    family = say("table.percent", title=say("term.contribution"))
    columns = [
        Column(say("table.count"), counts, ",.0f"),
        term(say, "correlation", cosines),
        term(say, "coordinate", places, number_spec(places)),
        Column(say("table.negative"), low, ".1f", family=family),
        Column(say("table.positive"), high, ".1f", family=family),
    ]
    stubs = [say("term.axis"), say("ui.variable"), say("recode.category")]
    if not analysis.links.is_active.any():
        stubs[1:] = "", say("ui.name")
    caption = say("table.poles", axes=list(look.axes))
    return _trimmed(
        Printed(
            analysis,
            say,
            caption,
            stubs,
            list(labels),
            _held(columns),
            note=say("table.poles_note", count=MOST_AT_A_POLE),
        )
    )


def _trimmed(printed: Printed) -> Printed:
    """Less the last column of labels, if no line has one there."""
    if any(label[-1] for label in printed.labels):
        return printed
    return replace(printed, stubs=printed.stubs[:-1], labels=[x[:-1] for x in printed.labels])


def supplementary(analysis: Analysis, look: Look) -> Printed:
    say, numbers, categories = look.say, analysis.variables, analysis.categories
    numeric, others = np.flatnonzero(~numbers.is_used), np.flatnonzero(~categories.is_active)
    others = others[[categories.labels[k][0] not in analysis.sample.columns for k in others]]
    labels: list[tuple[str, ...]] = [tuple(map(say.label, x)) for x in categories.labels_at(others)]
    labels += [(say.label(x), "") for x in numbers.labels_at(numeric)]
    if not labels:
        raise DataError("table.no_supplementary")

    def stacked(of_categories: Floats | None, of_numbers: Floats | None = None) -> Floats:
        top = np.full(len(others), np.nan) if of_categories is None else of_categories[others]
        return np.append(
            top, np.full(len(numeric), np.nan) if of_numbers is None else of_numbers[numeric]
        )

    columns, spec = (
        [Column(say("table.count"), stacked(_counts(analysis)), ",.0f")],
        number_spec(categories.positions),
    )
    for s in look.dimensions:
        family = look.axis_title(analysis, s + 1)
        columns += [
            Column(
                say("table.coordinate"), stacked(categories.positions[:, s]), spec, family=family
            ),
            term(say, "v_test", stacked(categories.scores[:, s]), ".1f", family=family),
            Column(say("table.r"), stacked(None, numbers.cosines[:, s]), family=family),
        ]
    is_tested = len(others) and analysis.sample.testable
    stubs, note = (
        [say("ui.variable"), say("recode.category")],
        say("table.test_note") if is_tested else "",
    )
    return _trimmed(
        Printed(analysis, say, say("table.supplementary"), stubs, labels, _held(columns), note=note)
    )


def _class_lines(clustering: Clustering, look: Look) -> Iterator[tuple[Any, ...]]:
    say, description = look.say, clustering.describe()
    for code, size in enumerate(clustering.sizes):
        name = say("table.class", name=look.class_name(code), count=size)
        if not (traits := telling(description, code + 1, MOST_TRAITS)):
            yield (name, "", ""), "", "", np.nan, np.nan
        for trait in traits:
            spec = ",.4g" if trait.kind == "numeric" else share_spec(trait.compared[1])
            yield (
                (name, *map(say.label, trait.label), "")[:3],
                *(say.number(figure, spec) for figure in trait.compared),
                trait.figures["v_test"],
                trait.figures["p_value"],
            )


def classes(analysis: Analysis, look: Look) -> Printed:
    say, clustering = look.say, look.clustering or cluster(analysis)
    labels, own, overall, scores, p_values = zip(*_class_lines(clustering, look), strict=True)
    tests = [
        term(say, "v_test", np.array(scores), ".1f"),
        Column(say("reading.p"), np.array(p_values), "p"),
    ]
    columns = [
        Column(say("table.in_class"), own, None),
        Column(say("term.overall"), overall, None),
        *_held(tests),
    ]
    stubs = [say("term.class"), say("ui.variable"), say("recode.category")]
    caption, note = (
        say("table.classes", count=clustering.n_clusters),
        say("table.classes_note", count=MOST_TRAITS),
    )
    return _trimmed(Printed(analysis, say, caption, stubs, list(labels), columns, note=note))


def groups(analysis: Analysis, look: Look) -> Printed:
    say, cloud = look.say, analysis.groups
    cosines = np.full(cloud.positions.shape, np.nan)
    cosines[cloud.is_active] = cloud.correlations
    columns = [
        Column(say("table.first_eigenvalue"), cloud.separate_eigenvalues[1].to_numpy(), ".3g")
    ]
    for s in look.dimensions:
        family = look.axis_title(analysis, s + 1)
        columns += [
            Column(say("table.coordinate"), cloud.positions[:, s], family=family),
            _percent(say, "table.contribution", cloud.contributions_on([s])[:, 0], family=family),
            Column(say("table.r"), cosines[:, s], family=family),
        ]
    labels: list[tuple[str, ...]] = [(say.label(name),) for name in cloud.index]
    note = say("table.groups_note") + (
        "" if cloud.is_active.all() else f" {say('reading.italics')}"
    )
    return Printed(
        analysis,
        say,
        say("table.groups"),
        [say("ui.name")],
        labels,
        columns,
        cloud.is_active.tolist(),
        note,
    )


def of_sheet(analysis: Analysis, say: Speaker, caption: str, sheet: Sheet, lines: Ints) -> Printed:
    """Some lines of a table of the explorer's."""
    briefly = {say(f"term.{x}"): say(f"table.{x}") for x in ("coordinate", "contribution")}

    def printed(column: Column) -> Column:
        title, spec = briefly.get(column.title, column.title), column.spec
        if spec and spec.endswith("%"):
            title, spec = say("table.percent", title=title), spec.replace("%", "f")
        return Column(title, np.asarray(column.values)[lines], spec, family=column.family)

    columns = [printed(sheet.column(k)) for k in range(sheet.width)]
    labels: list[tuple[str, ...]] = [(say.label(label),) for label in sheet.index[lines].tolist()]
    active = None if sheet.active is None else sheet.active[lines].tolist()
    note = say("reading.italics") if active and not all(active) else ""
    return Printed(analysis, say, caption, [""], labels, columns, active, note)


def of_cloud(name: str, analysis: Analysis, look: Look, lines: Ints | None = None) -> Printed:
    say, count = look.say, len(analysis.cloud(name))
    if lines is None and count > MOST_LINES:
        raise DataError("table.too_long", count=count, limit=MOST_LINES)
    sheet, caption = (
        cloud_sheet(analysis, name, look),
        say("table.cloud", cloud=say(f"term.{name}")),
    )
    columns = map(sheet.column, range(sheet.width))
    kept = [x for x in columns if x.family != say("term.plane") and x.title != say("term.distance")]
    sheet = Sheet.of(sheet.index, kept, active=sheet.active)
    return of_sheet(analysis, say, caption, sheet, np.arange(count) if lines is None else lines)


def rv(analysis: Analysis, look: Look) -> Printed:
    sheet = group_sheets(analysis, look)["rv"]()
    printed = of_sheet(analysis, look.say, look.say("table.rv"), sheet, np.arange(len(sheet.index)))
    return replace(printed, note=sheet.caption)


def makers(analysis: Analysis) -> dict[str, Callable[[Analysis, Look], Printed]]:
    """The tables that an analysis has, by name."""
    own = {"groups": groups, "rv": rv} if len(analysis.groups) else {}
    clouds = {
        x: partial(of_cloud, x)
        for x in ("rows", "columns", "variables", "categories")
        if len(analysis.cloud(x))
    }
    return {
        "eigenvalues": eigenvalues,
        "poles": poles,
        "supplementary": supplementary,
        "classes": classes,
        **own,
        **clouds,
    }


@checked
def table(
    analysis: Any,
    name: str = "eigenvalues",
    language: str | None = None,
    *,
    axes: int | Iterable[int] | None = None,
    clustering: Clustering | None = None,
    caption: str | None = None,
    variable_labels: bool | None = None,
) -> Printed:
    """A table fit to print. It shows in a notebook, and has `frame`, `to_latex` and `to_word`.

    `name` is "eigenvalues", "poles", "supplementary", "classes", "groups", "rv", or a cloud's.
    Given an explorer, it takes that one's plane, names, classes and language.

    >>> import facto_widgets as fw
    >>> fw.table(fw.pca(fw.datasets.temperatures().iloc[:, :12])).frame.iloc[0].tolist()
    [9.582, 79.8, 79.8]
    """
    document = document_of(analysis, clustering).told(language, variable_labels)
    analysis, look = document.analysis, document.look
    check_choice("name", name, known := makers(analysis))
    if axes is not None:
        look = replace(look, axes=tuple(map(analysis.check_axis, as_list(axes))) or look.axes)
    printed = known[name](analysis, look)
    return printed if caption is None else replace(printed, caption=str(caption))
