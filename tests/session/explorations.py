"""Explorations that use every kind of choice. Run this to write the samples of a new format."""

from pathlib import Path

import numpy as np
import pandas as pd

import facto_widgets as fw
from facto_widgets.session.edits import recoding
from facto_widgets.session.saved.archive import VERSION

SAMPLES = Path(__file__).parent / "samples"
MONTHS = list(fw.datasets.temperatures().columns[:12])


def survey_table():
    table = fw.datasets.tea().iloc[:80][["Tea", "How", "sugar", "where", "age", "frequency"]]
    table = table.assign(
        w=1 + np.arange(80) % 3 / 2, day=pd.date_range("2024", periods=80, tz="UTC")
    )
    table.loc[table.index[:4], "How"] = None
    return table.rename(columns={"sugar": 2024})


def layers():
    jobs = fw.datasets.jobs()
    return {sex: fw.cross(x, "job", "diploma", counts="count") for sex, x in jobs.groupby("sex")}


def cities():
    explorer = fw.explore(
        fw.datasets.temperatures(),
        active=MONTHS,
        supplementary=["latitude"],
        scale=False,
        supplementary_rows=["Brest"],
    )
    explorer.update(n_clusters=3, language="fr")
    explorer.flip(2)
    explorer.update(class_names={3: "Midi"}, axis_names={1: "chaleur"}, axes=(2, 1), tab="clusters")
    explorer.store.change(lambda state: recoding.keep_classes(state, "climat"))
    explorer.update(selection=["Nice", "Lille"], n_clusters=2, row_labels="all")
    return explorer


def survey():
    explorer = fw.explore(survey_table(), method="mca", weights="w", passive=[("How", "lemon")])
    explorer.apply("cut", "age", thresholds=[25, 45])
    explorer.apply("merge_categories", "Tea", ["black", "green"], "plain")
    explorer.update(missing="passive", color_by=2024, ellipses="confidence")
    explorer.update(method="ca")
    explorer.apply("cross", "Tea", "where", weights="w")
    return explorer


def wines():
    groups = fw.datasets.wine_groups()
    nested = {"nose": {x: groups[x] for x in ("rest", "shaken")}, "origin": groups["origin"]}
    nested["taste"] = fw.Group(groups["taste"], scale=False)
    explorer = fw.explore(fw.datasets.wine(), groups=nested, supplementary_groups=["origin"])
    explorer.apply("separate", "nose")
    explorer.views = ("groups", "partial_axes")
    return explorer


def jobs():
    return fw.explore(fw.three_way(layers()).juxtaposed(), scaling="rows")


EXPLORATIONS = {each.__name__: each for each in (cities, survey, wines, jobs)}

if __name__ == "__main__":
    for name, explore in EXPLORATIONS.items():
        if not (path := SAMPLES / f"{name}-{VERSION}.facto").exists():
            explore().save(path)
