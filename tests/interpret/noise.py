"""How often each test rejects on noise. ``python -m tests.interpret.noise`` prints the rates."""

from itertools import combinations

import numpy as np
import pandas as pd

import facto_widgets as fw
from facto_widgets.engine import inference
from facto_widgets.interpret import resampling, significance
from facto_widgets.interpret.reading import structure

DESIGNS = ("unweighted", "log-normal", "by class", "counts")
ACTIVE, CLASSES, SIZE = ["x", "y", "z"], ["a", "b", "c"], 300


def survey(random, design, columns=(*ACTIVE, "u", "g", "h")):
    """Independent answers of 300 individuals, and the keyword that weighs them.

    g and h are categories. With counts, 1,000 individuals give numbers that take three values, so
    that rows repeat.
    """
    size = 1000 if design == "counts" else SIZE

    def draw(name):
        if name in "gh":
            return random.choice(CLASSES, size, p=[0.5, 0.3, 0.2])
        if design == "counts":
            return random.binomial(2, 0.5, size) - 1.0
        return random.normal(size=size)

    data = pd.DataFrame({name: draw(name) for name in columns})
    if design == "counts":
        return data.value_counts().rename("n").reset_index(), {"counts": "n"}
    if design == "log-normal":
        return data.assign(w=random.lognormal(0, 1, SIZE)), {"weights": "w"}
    if design == "by class":
        return data.assign(w=data["g"].map({"a": 1, "b": 6, "c": 0.25})), {"weights": "w"}
    return data, {}


def _pca(random, design, columns=(*ACTIVE, "u", "g", "h")):
    data, weighing = survey(random, design, columns)
    return fw.pca(data, active=ACTIVE, supplementary=columns[3:], **weighing)


def _crossed(random, design):
    data, weighing = survey(random, design, "gh")
    return fw.ca(fw.cross(data, "g", "h", **weighing))


def _is_outside(offset, shape):
    return shape is not None and offset @ np.linalg.solve(shape, offset) > 1


def descriptions(random, design):
    data, weighing = survey(random, design)
    found = fw.characterize(data, "g", **weighing)
    yield "characterize: means", found.numeric["p_value"] < 0.05
    yield "characterize: categories", found.categories["p_value"] < 0.05


def axes(random, design):
    pca = _pca(random, design)
    for axis in (1, 2, 3):
        found = fw.describe_axis(pca, axis, threshold=1)
        yield "describe_axis: correlations", found.variables["p_value"][["u"]] < 0.05
        yield "describe_axis: η²", found.links["p_value"] < 0.05
        yield "describe_axis: categories", found.categories["p_value"] < 0.05


def means(random, design):
    pca = _pca(random, design, (*ACTIVE, "g"))
    sample = pca.sample
    for pair in combinations(CLASSES, 2):
        yield "hotelling", [fw.hotelling(pca, "g", *pair).p_value < 0.05]
    # Every class's true mean is 0.
    truth = pca.project(pd.DataFrame(0.0, [0], ACTIVE)).positions[0, :2]
    for name in CLASSES:
        held = (sample.table["g"] == name).to_numpy()
        points, weights = pca.rows.positions[held, :2], sample.weights[held]
        shape = inference.mean_region(points, weights, sample.squares[held])
        offset = np.average(points, 0, weights) - truth
        yield "Confidence ellipse of a mean", [_is_outside(offset, shape)]


def crossings(random, design):
    ca = _crossed(random, design)
    yield "χ²", [ca.contingency.chi2.p_value < 0.05]
    found = fw.characterize(ca, pd.Series(CLASSES, CLASSES))
    yield "characterize: counts", found.frequencies["p_value"] < 0.05


def layers(random, design):
    data, weighing = survey(random, design, "ghx")
    data["x"] = data["x"] > 0
    within = fw.three_way(data, rows="g", columns="x", layers="h", **weighing).within()
    yield "χ² of a within analysis", [within.contingency.departure_chi2.p_value < 0.05]


def regions(random, design):
    pca = _pca(random, design, (*ACTIVE, *"qrstuvgh"))
    drawn = fw.bootstrap(pca)
    truth = pca.project(pd.DataFrame(0.0, [0], ACTIVE)).positions[0, :2]
    for name, points, centre in (
        ("categories", pca.categories.positions, truth),
        ("variables", pca.variables.cosines, 0),
    ):
        sizes = resampling.point_sizes(pca, name)
        for k in np.flatnonzero(~pca.cloud(name).is_active):
            shape = inference.replicate_region(drawn[name][:, k, :2] - points[k, :2], sizes[k])
            yield f"Bootstrap region: {name}", [_is_outside(points[k, :2] - centre, shape)]


def profiles(random, design):
    """Supplementary rows of a fixed table, all drawn from its mean profile."""
    data, weighing = survey(random, design, "gh")
    base = pd.DataFrame({"g": list("AAABBBCCC"), "h": CLASSES * 3})
    base = base.loc[base.index.repeat([9, 3, 0, 5, 6, 1, 6, 3, 7])]
    base = pd.concat([base, pd.DataFrame({"g": "A", "h": list("aaaaabbbcc")})])
    table = fw.cross(pd.concat([data, base.assign(n=1, w=1)]), "g", "h", **weighing)
    ca = fw.ca(table, supplementary_rows=CLASSES)
    drawn, sizes = fw.bootstrap(ca)["rows"], resampling.point_sizes(ca, "rows")
    for k in np.flatnonzero(~ca.rows.is_active):
        point = ca.rows.positions[k]
        shape = inference.replicate_region(drawn[:, k] - point, sizes[k])
        yield "Bootstrap region: profiles", [_is_outside(point, shape)]


def references(random, design):
    """With 19 replicates, the reference is their largest."""
    data, weighing = survey(random, design, (*ACTIVE, "g"))
    for name, analysis in (
        ("variables", fw.famd(data, **weighing)),
        ("counts", _crossed(random, design)),
    ):
        reference = fw.permutation_reference(analysis, replicates=19, seed=int(random.integers(99)))
        yield f"Permutation reference: {name}", analysis.rows.eigenvalues[:2] > reference[:2]


def readings(random, design):
    data, weighing = survey(random, design, "xyg")
    analysis = fw.famd(data, **weighing)
    yield "Test for structure", [structure.no_structure(analysis) is None]


def groups(random, design):
    """Two groups share a factor, and the third is noise."""
    data, weighing = survey(random, design, (*ACTIVE, "u", "g"))
    data = data.assign(y=data["x"] + data["y"], z=data["x"] + data["z"])
    mfa = fw.mfa(data, {"one": ["x", "y"], "two": ["z"], "noise": ["u", "g"]}, **weighing)
    yield "A group shares an axis", significance.sharing_p_values(mfa, 0, [2]) <= 0.05


BATCHES = 6
# With the number of tables in a batch.
TRIALS = {
    descriptions: 200,
    axes: 100,
    means: 250,
    crossings: 400,
    layers: 300,
    regions: 50,
    profiles: 150,
    references: 150,
    readings: 200,
    groups: 200,
}


def rates(trial, design):
    """The rates so far, after each batch."""
    random, alarms = np.random.default_rng(100), {}
    for _ in range(BATCHES):
        for _ in range(TRIALS[trial]):
            for name, rejected in trial(random, design):
                alarms.setdefault(name, []).extend(rejected)
        yield {name: float(np.mean(each)) for name, each in alarms.items()}


if __name__ == "__main__":
    for trial, tables in TRIALS.items():
        found = pd.DataFrame({design: list(rates(trial, design))[-1] for design in DESIGNS})
        print(f"{BATCHES * tables} tables", (100 * found).round(1).to_string(), sep="\n")
