"""Analyses of an analysis, beside ade4 if R has it. Each starts from its parent, already fitted."""

import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import facto_widgets as fw
from benchmarks import tables
from benchmarks.timing import seconds

R_TIMER = """
library(ade4)
table <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
measures <- table[1:40]; by <- table[41:50]; classes <- table[[51]]
x <- dudi.pca(measures, scannf = FALSE, nf = 5); y <- dudi.pca(by, scannf = FALSE, nf = 5)
derived <- function() {derive}
z <- derived()
cat(median(replicate(3, system.time({task})[["elapsed"]])))
"""
DERIVATIONS = {
    "constrain": (lambda x, y, t: x.constrain(t.iloc[:, 40:50]), "pcaiv(x, by, FALSE, 5)"),
    "between": (lambda x, y, t: x.between(t["class"]), "bca(x, classes, FALSE, 5)"),
    "within": (lambda x, y, t: x.within(t["class"]), "wca(x, classes, FALSE, 5)"),
    "coinertia": (lambda x, y, t: fw.coinertia(x, y), "coinertia(x, y, FALSE, 5)"),
}


def ade4_seconds(table, derive, task):
    if not shutil.which("Rscript"):
        return np.nan
    script = R_TIMER.format(derive=derive, task=task)
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder) / "table.csv", index=False)
        found = subprocess.run(["Rscript", "-e", script, str(path)], capture_output=True, text=True)
        return float(found.stdout or "nan")


def _with_rows(derive, *given):
    analysis = derive(*given)
    return analysis.rows.coordinates, analysis.variables.coordinates


def beside_ade4():
    yield "Case", "Ours (ms)", "ade4 (ms)", "Times faster"
    for rows, tested in (20_000, False), (2_000, True):
        table = tables.numbers(rows, 50)
        table["class"] = pd.qcut(table.iloc[:, 0], 8, labels=list("abcdefgh"))
        x, y = fw.pca(table.iloc[:, :40], n_axes=5), fw.pca(table.iloc[:, 40:50], n_axes=5)
        for name, (derive, in_r) in DERIVATIONS.items():
            if tested and name == "within":
                continue
            task = (
                partial(fw.permutation_test, derive(x, y, table))
                if tested
                else partial(_with_rows, derive, x, y, table)
            )
            (ours,) = seconds(task, rounds=5)
            theirs = ade4_seconds(table, in_r, "randtest(z, 999)" if tested else "derived()")
            case = f"`{name}`, {rows:,} × 40" + (", 999 permutations" if tested else "")
            yield case, f"{1000 * ours:,.0f}", f"{1000 * theirs:,.0f}", f"{theirs / ours:.1f}"
