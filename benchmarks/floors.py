"""What repeats or writes, beside what bare NumPy or a library needs for the same result."""

from functools import partial
from io import BytesIO

import numpy as np
from openpyxl import Workbook

import facto_widgets as fw
from benchmarks.cases import cases
from benchmarks.timing import megabytes, seconds

REPLICATES = 20
RANDOM = np.random.default_rng(0)


def active(case):
    return case.table.drop(columns=["kind", "level"])


def standard(case):
    values = active(case).to_numpy(float)
    return np.ascontiguousarray(((values - values.mean(axis=0)) / values.std(axis=0)).T)


def spectrum(lines):
    return np.linalg.eigvalsh(lines @ lines.T if len(lines) < lines.shape[1] else lines.T @ lines)


def shuffle_numbers(case):
    lines = standard(case)
    return [spectrum(RANDOM.permuted(lines, axis=1)) for _ in range(REPLICATES)]


def shuffle_groups(case):
    lines, count = standard(case), len(case.options["groups"])
    for _ in range(REPLICATES):
        groups = RANDOM.permuted(lines, axis=1).reshape(count, -1, lines.shape[1])
        firsts = np.linalg.eigvalsh(groups @ groups.mT)[:, -1]
        spectrum((groups / np.sqrt(firsts)[:, None, None]).reshape(lines.shape))


def shuffle_categories(case):
    codes = np.array([column.factorize()[0] for _, column in active(case).items()])
    sizes = codes.max(axis=1) + 1
    codes += (np.cumsum(sizes) - sizes)[:, None]
    scales = np.bincount(codes.ravel()) ** -0.5
    for _ in range(REPLICATES):
        drawn, lines = RANDOM.permuted(codes, axis=1), np.zeros((len(scales), codes.shape[1]))
        lines[drawn, np.arange(codes.shape[1])] = scales[drawn]
        spectrum(lines)


def shuffle_counts(case):
    counts = active(case).to_numpy(float)
    means = np.outer(counts.sum(axis=1), counts.sum(axis=0) / counts.sum())
    for _ in range(REPLICATES):
        drawn = RANDOM.poisson(means)
        spectrum(drawn / np.sqrt(np.outer(drawn.sum(axis=1), drawn.sum(axis=0))))


def redraw_rows(case):
    values = standard(case).T.copy()
    for _ in range(REPLICATES):
        drawn = values[RANDOM.integers(len(values), size=len(values))]
        drawn -= drawn.mean(axis=0)
        drawn.T @ drawn[:, :10] / np.linalg.norm(drawn, axis=0)[:, None]


def redraw_counts(case):
    counts = active(case).to_numpy()
    for lines in [counts, counts.T] * REPLICATES:
        totals = lines.sum(axis=1)
        RANDOM.multinomial(totals, lines / totals[:, None]) @ np.ones((lines.shape[1], 10))


def shuffle_classes(case):
    lines, members = standard(case), np.eye(4)[case.table["kind"].cat.codes]
    return [np.square(lines @ RANDOM.permutation(members)).sum() for _ in range(REPLICATES)]


def describe_classes(case):
    return case.table.groupby("kind", observed=True).agg(["mean", "std"])


def write_rows(case):
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for line in RANDOM.normal(size=(len(case.table), 34)).tolist():
        sheet.append(line)
    book.save(BytesIO())


def beside_floors():
    named = cases()
    reference = partial(fw.permutation_reference, replicates=REPLICATES)
    bootstrap = partial(fw.bootstrap, replicates=REPLICATES)
    lines = [
        ("permutation_reference", "decathlon", reference, shuffle_numbers),
        ("permutation_reference", "PCA 10k", reference, shuffle_numbers),
        ("permutation_reference", "wide", reference, shuffle_numbers),
        ("permutation_reference", "tea", reference, shuffle_categories),
        ("permutation_reference", "MCA 10k", reference, shuffle_categories),
        ("permutation_reference", "groups", reference, shuffle_groups),
        ("permutation_reference", "CA 10k", reference, shuffle_counts),
        (
            "permutation_test",
            "PCA 10k",
            lambda fit: fw.permutation_test(fit.between("kind"), replicates=REPLICATES),
            shuffle_classes,
        ),
        ("bootstrap", "PCA 10k", bootstrap, redraw_rows),
        ("bootstrap", "CA 10k", bootstrap, redraw_counts),
        ("characterize", "PCA 100k", lambda fit: fw.characterize(fit, "kind"), describe_classes),
        ("export_tables", "PCA 10k", lambda fit: fw.export_tables(fit, BytesIO()), write_rows),
    ]
    yield "Function", "Case", "Ours (ms)", "Floor (ms)", "Ratio", "Ours (MB)"
    for function, name, task, floor in lines:
        mine = partial(task, named[name].fit())
        a, b = seconds(mine, partial(floor, named[name]), rounds=3)
        figures = f"{1000 * a:,.0f}", f"{1000 * b:,.1f}", f"{a / b:.1f}", f"{megabytes(mine):.0f}"
        yield f"`{function}`", name, *figures
