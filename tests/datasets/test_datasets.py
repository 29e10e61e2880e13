from importlib.resources import files

import pytest

import facto_widgets as fw

SHAPES = {
    "temperatures": (15, 16),
    "decathlon": (41, 13),
    "hair_eye": (4, 4),
    "children": (18, 8),
    "food": (6, 3),
    "tea": (300, 36),
    "wine": (21, 31),
    "mortality": (62, 18),
    "jobs": (9 * 8 * 2, 4),
}


def test_every_file_has_its_function():
    stored = {x.name.removesuffix(".csv") for x in files(fw.datasets).iterdir() if ".csv" in x.name}
    assert stored == set(fw.datasets.NAMES) == set(SHAPES)


@pytest.mark.parametrize("name", SHAPES)
def test_each_call_gives_a_fresh_whole_table(name):
    load = getattr(fw.datasets, name)
    table = load()
    del table[table.columns[0]]
    assert load().shape == SHAPES[name]
    assert load().index.is_unique
    # Only where the supplementary rows and columns of `children` cross.
    assert load().isna().sum().sum() == (4 * 3 if name == "children" else 0)


def test_wine_groups_share_out_the_columns():
    columns = [column for group in fw.datasets.wine_groups().values() for column in group]
    assert columns == fw.datasets.wine().columns.tolist()
