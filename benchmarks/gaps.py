"""Imputation with 10% of gaps: beside missMDA, if R has it, and in the explorer."""

import shutil
import subprocess
import tempfile
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np

import facto_widgets as fw
from benchmarks import tables
from benchmarks.fits import AXES, seconds

R_TIMER = """
table <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE, na.strings = "")
impute <- getExportedValue("missMDA", commandArgs(TRUE)[2])
cat(median(replicate(3, system.time(impute(table, ncp = 5))[["elapsed"]])))
"""


def holed(table):
    return table.mask(np.random.default_rng(0).random(table.shape) < 0.1)


def missmda_seconds(function, table):
    if not shutil.which("Rscript"):
        return np.nan
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder) / "table.csv", index=False)
        command = "Rscript", "-e", R_TIMER, str(path), function
        return float(subprocess.run(command, capture_output=True, text=True).stdout or "nan")


def imputing():
    yield "Case", "5 axes (ms)", "missMDA (ms)", "Times faster", "Axes chosen too (ms)"
    for name, method, table in [
        ("PCA, 20,000 × 50", fw.pca, tables.numbers(20_000, 50)),
        ("MCA, 10,000 × 20", fw.mca, tables.categories(10_000, 20)),
        ("FAMD, 5,000 × (10 + 10)", fw.famd, tables.mixed(5_000, 10)),
        ("PCA, 100 × 5,000", fw.pca, tables.numbers(100, 5_000)),
    ]:
        tasks = (partial(method, holed(table), missing=x) for x in (fw.Impute(AXES), "impute"))
        fixed, chosen = seconds(*tasks, rounds=3)
        theirs = missmda_seconds(f"impute{name.split(',')[0]}", holed(table))
        figures = (f"{1000 * x:,.0f}" for x in (fixed, theirs))
        yield name, *figures, f"{theirs / fixed:.1f}", f"{1000 * chosen:,.0f}"


def toggling():
    def toggle(table, **options):
        explorer = fw.explore(table, snapshot=False, **options)
        lists = cycle([explorer.active[:1], []])
        return lambda: explorer.update(supplementary=next(lists))

    yield "Table", "A toggle (ms)", "With gaps (ms)", "Ratio"
    senses = {name: x for name, x in fw.datasets.wine_groups().items() if len(x) > 2}
    for name, table, options in [
        ("`decathlon`", fw.datasets.decathlon().iloc[:, :10], {}),
        ("`tea`", fw.datasets.tea().iloc[:, :18], {}),
        ("`wine`, MFA", fw.datasets.wine(), {"groups": senses}),
    ]:
        whole, gapped = seconds(
            toggle(table, **options), toggle(holed(table), missing="impute", **options), rounds=12
        )
        yield name, f"{1000 * whole:.0f}", f"{1000 * gapped:.0f}", f"{gapped / whole:.1f}"
