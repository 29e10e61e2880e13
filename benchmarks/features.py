"""Every public function, and every action of the explorer as the kernel does it, on every case.

An entry prepares a task, which alone is timed. A dash stands for a table that it does not apply to.
"""

import tempfile
from contextlib import suppress
from functools import partial
from io import BytesIO
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

import facto_widgets as fw
from benchmarks.cases import cases
from benchmarks.timing import ENOUGH, afresh, megabytes
from facto_widgets.figures.views import VIEWS
from facto_widgets.widgets.tabs import TABS

FOLDER = tempfile.TemporaryDirectory()
DISTANCES = 1_000
MOST_GROWTH = 12
DENSE = {"famd", "hmfa", "pcoa_of_measures", "imputation", "multiple_imputation", "method"}
DENSE |= {"read_table, inspect_file", "add_row", "three_way"}
"""These would write a sparse table out, and so are not timed on it."""
OPEN = []


def on_table(function, *arguments, **options):
    return lambda case: partial(function, case.table, *arguments, **options)


def on_fit(function, *arguments, **options):
    return lambda case: partial(function, case.fit(), *arguments, **options)


def on_rows(function):
    return lambda case: partial(function, case.table, case.some_rows)


def file(name):
    return Path(FOLDER.name, name)


def aids(analysis):
    return [(x.coordinates, x.contributions, x.cos2) for x in analysis.clouds.values()]


def with_gaps(case):
    table = case.table.copy()
    table.iloc[::7, 0] = None
    return table


def halves(case):
    active = [column for column, role in case.fit().roles.items() if role == "active"]
    return active[::2], active[1::2]


def two_fits(case):
    return [
        case.fit(active=half) if "groups" not in case.options else case.fit()
        for half in halves(case)
    ]


def distances(case):
    points = case.fit().rows.positions[:DISTANCES]
    return pd.DataFrame(np.linalg.norm(points[:, None] - points, axis=2))


def csv(case):
    return case.table.to_csv().encode()


def picture(analysis):
    fw.plot(analysis).savefig(BytesIO(), format="png")


def opened(case):
    explorer = fw.explore(case.fit(), snapshot=False)
    OPEN.append(explorer)
    return explorer


def close():
    while OPEN:
        OPEN.pop().close()


FUNCTIONS = {
    "pca, ca, mca, mfa": lambda c: lambda: aids(c.fit()),
    "famd": on_table(fw.famd),
    "hmfa": lambda c: partial(
        fw.hmfa, c.table, {"a": dict(zip("bc", halves(c), strict=True)), "d": ["level"]}
    ),
    "pcoa": lambda c: partial(fw.pcoa, distances(c)),
    "pcoa_of_measures": lambda c: partial(
        fw.pcoa_of_measures, c.table[:DISTANCES], metric="cityblock"
    ),
    "mfa_of_distances": lambda c: partial(fw.mfa_of_distances, dict.fromkeys("ab", distances(c))),
    "three_way": lambda c: partial(
        fw.three_way, fw.cut(c.table, "level"), rows="kind", columns="level", layers=c.first
    ),
    "imputation": lambda c: partial(c.fit, with_gaps(c), missing="impute"),
    "project": lambda c: partial(c.fit().project, c.table),
    "reconstruct": on_fit(fw.Analysis.reconstruct, 2),
    "split_inertia": on_fit(fw.Analysis.split_inertia, "kind"),
    "subcloud": on_fit(fw.Analysis.subcloud, {"kind": ["w", "x"]}),
    "between": on_fit(fw.Analysis.between, "kind"),
    "within": on_fit(fw.Analysis.within, "kind"),
    "constrain": on_fit(fw.Analysis.constrain, "level"),
    "rotate": on_fit(fw.Analysis.rotate, 3),
    "coinertia": lambda c: partial(fw.coinertia, *two_fits(c)),
    "compare": lambda c: partial(fw.compare, *two_fits(c)),
    "describe_axis": on_fit(fw.describe_axis, 1),
    "explain": lambda c: partial(fw.explain, c.fit(), c.table.index[0]),
    "characterize": on_fit(fw.characterize, "kind"),
    "cluster": on_fit(fw.cluster),
    "interpret": on_fit(fw.interpret),
    "hotelling": on_fit(fw.hotelling, "kind", "w", "x"),
    "bootstrap": on_fit(fw.bootstrap),
    "permutation_reference": on_fit(fw.permutation_reference),
    "permutation_test": lambda c: partial(fw.permutation_test, c.fit().between("kind")),
    "multiple_imputation": lambda c: partial(
        fw.multiple_imputation, c.fit(with_gaps(c), missing="impute"), replicates=10
    ),
    "plot": on_fit(picture),
    "table": on_fit(lambda analysis: fw.table(analysis).to_latex()),
    "report": on_fit(fw.report, file("report.html")),
    "export_tables": on_fit(fw.export_tables, BytesIO()),
    "read_table, inspect_file": lambda c: partial(fw.read_table, csv(c)),
    "cut": on_table(fw.cut, "level"),
    "as_numbers": lambda c: partial(fw.as_numbers, c.table.astype({"level": str}), "level"),
    "as_categories": on_table(fw.as_categories, "kind"),
    "merge_categories": on_table(fw.merge_categories, "kind", ["w", "x"]),
    "spread_categories": on_table(fw.spread_categories, "kind", ["w"]),
    "order_categories": on_table(fw.order_categories, "kind", list("zyxw")),
    "cross": lambda c: partial(fw.cross, fw.cut(c.table, "level"), "kind", "level"),
    "cross_factors": lambda c: partial(fw.cross_factors, fw.cut(c.table, "level"), "kind", "level"),
    "join_indicators": lambda c: partial(
        fw.join_indicators, pd.get_dummies(c.table, columns=["kind"])
    ),
    "merge_rows": lambda c: partial(fw.merge_rows, c.table, c.table.index[:2]),
    "merge_columns": lambda c: partial(fw.merge_columns, c.table, c.table.columns[:2]),
    "label_rows": on_table(fw.label_rows, "level"),
    "keep_rows": on_rows(fw.keep_rows),
    "drop_rows": on_rows(fw.drop_rows),
    "mark_rows": lambda c: partial(fw.mark_rows, c.table, "marked", c.some_rows),
    "add_classes": lambda c: partial(fw.add_classes, c.table, "class", c.table["kind"]),
    "set_value": lambda c: partial(fw.set_value, c.table, c.table.index[0], "level", 0.5),
    "add_row": lambda c: partial(fw.add_row, c.table, "new", c.table.iloc[0].to_dict()),
    "explore, opened_table": lambda c: partial(opened, c),
    "ask": lambda c: partial(fw.ask, "Which?", opened(c), "a", choices=["a", "b"]),
}


def after(action, *before):
    def prepare(case):
        explorer = opened(case)
        for step in before:
            step(explorer, case)
        return partial(action, explorer, case)

    return prepare


def setting(**changes):
    return lambda explorer, case: explorer.update(**changes)


def applying(*arguments):
    return lambda explorer, case: explorer.apply(*arguments)


def toggle(explorer, case):
    explorer.supplementary = [*explorer.supplementary, case.first]


def select(explorer, case):
    explorer.update(selection=case.some_rows, tab="selection")


def undo(explorer, case):
    explorer.undo()


def resume(case):
    return partial(lambda path: OPEN.append(fw.explore(path)), opened(case).save(file("a.facto")))


classes = setting(n_clusters=4)
ACTIONS = {
    "toggle": after(toggle),
    "undo": after(undo, toggle),
    "classes": after(classes),
    "toggle with classes": after(toggle, classes),
    "undo with classes": after(undo, classes, toggle),
    "another cut": after(setting(n_clusters=6), classes),
    "consolidate": after(setting(consolidate=True), classes),
    "clusters tab, with classes": after(setting(tab="clusters"), classes),
    "axes": after(setting(axes=(1, 3))),
    "flip": after(lambda explorer, case: explorer.flip(1)),
    "colour": after(setting(color_by="kind")),
    "ellipses": after(setting(color_by="kind", ellipses="confidence")),
    "select": after(select),
    "set rows aside": after(lambda e, case: e.update(supplementary_rows=case.some_rows)),
    "language": after(setting(language="fr")),
    "method": after(setting(method="famd")),
    "recode": after(applying("cut", "level")),
    "derive": after(applying("within", "kind")),
    "toggle when pinned": after(toggle, lambda explorer, case: explorer.pin()),
    "code": after(lambda explorer, case: explorer.code(standalone=True)),
    "save": after(lambda explorer, case: explorer.save(file("a.facto"))),
    "reopen": resume,
    **{
        f"{tab} tab": after(setting(tab=tab), setting(tab="coding"))
        for tab in TABS
        if tab != "coding"
    },
    "coding tab": after(setting(tab="coding")),
    **{f"{view} view": after(setting(views=("eigenvalues", view))) for view in VIEWS},
}


def milliseconds(prepare, case):
    try:
        return f"{1000 * afresh(partial(prepare, case)):,.0f}"
    except fw.DataError:
        return "–"
    finally:
        close()


def grid(entries):
    named = cases()
    yield "ms", *named
    for name, prepare in entries.items():
        asked = ((x, name not in DENSE or key != "sparse") for key, x in named.items())
        yield name, *(milliseconds(prepare, x) if applies else "–" for x, applies in asked)


def growth():
    """The functions whose time or memory grows over 12 times, with ten times the rows.

    Memory is only traced in those that take under a second.
    """
    yield "Function", "Method", "Small (ms)", "Time ×", "Memory ×"
    named = cases()
    for (name, prepare), method in product(FUNCTIONS.items(), ("PCA", "MCA")):
        pair = [named[f"{method} {rows}"] for rows in ("10k", "100k")]
        with suppress(fw.DataError):
            a, b = (afresh(partial(prepare, case), rounds=5) for case in pair)
            small, large = (megabytes(prepare(case)) for case in pair) if b < ENOUGH else (1, 0)
            if b > MOST_GROWTH * a or large > MOST_GROWTH * small:
                memory = f"{large / small:.0f}" if large else ""
                yield name, method, f"{1000 * a:.1f}", f"{b / a:.0f}", memory
        close()
