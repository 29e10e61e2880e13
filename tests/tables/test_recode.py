import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw

DATA = pd.DataFrame(
    {"n": [1.0, 2, 3, 4, 5, 6, 7, 8, None], "word": [*"aabbbcdd", None]}, list("stuvwxyzz")
)


def cells(column):
    return column.astype(object).where(column.notna(), None).tolist()


@pytest.fixture(autouse=True)
def _the_table_is_left_as_it_was():
    before = DATA.copy()
    yield
    pd.testing.assert_frame_equal(DATA, before)


@pytest.mark.parametrize(
    ("options", "expected"),
    [({}, pd.qcut(DATA["n"], 4)), ({"thresholds": [5, 2, 99]}, pd.cut(DATA["n"], [0, 2, 5, 9]))],
)
def test_cut_agrees_with_pandas(options, expected):
    found = fw.cut(DATA, "n", **options)["n"]
    assert found.cat.ordered
    assert found.cat.codes.equals(expected.cat.codes)


@pytest.mark.parametrize(
    ("values", "sizes"),
    [
        ([0] * 9 + [1], [9, 1]),
        ([0] + [1] * 9, [1, 9]),
        ([1e9 + k for k in range(8)], [2, 2, 2, 2]),
    ],
)
def test_cut_with_ties_or_close_values(values, sizes):
    assert fw.cut(pd.DataFrame({"n": values}), "n")["n"].value_counts(sort=False).tolist() == sizes


def test_merge_and_order():
    ordered = fw.order_categories(DATA, "word", ["d", "c"])
    assert cells(ordered["word"]) == cells(DATA["word"])
    merged = fw.merge_categories(ordered, "word", ["a", "c"])["word"]
    assert (merged.cat.categories.tolist(), merged.cat.ordered) == (["d", "c + a", "b"], True)
    with_gaps = fw.merge_categories(DATA, "word", ["c", fw.MISSING], name="other")
    assert cells(with_gaps["word"]) == [*"aabbb", "other", "d", "d", "other"]


def test_spreading_is_proportional_seeded_and_blind_to_row_order():
    data = pd.DataFrame({"word": ["a"] * 300 + ["b"] * 100 + ["rare"] * 4000})
    spread = fw.spread_categories(data, "word", "rare")
    assert cells(spread["word"][:400]) == cells(data["word"][:400])
    assert (spread["word"][400:] == "a").mean() == pytest.approx(0.75, abs=0.02)
    assert fw.spread_categories(data[::-1], "word", "rare")[::-1].equals(spread)
    assert not fw.spread_categories(data, "word", "rare", seed=1).equals(spread)


def test_changing_kind():
    text = pd.DataFrame({"t": ["6,1", " −7.5", "1 200", "2e3", "12.", "E1", None]})
    assert cells(fw.as_numbers(text, "t")["t"]) == [6.1, -7.5, 1200, 2000, 12, None, None]
    codes = fw.as_categories(DATA, "n")
    assert fw.famd(codes).variables.empty
    assert fw.as_numbers(codes, "n").equals(DATA)


def test_rows():
    assert fw.label_rows(DATA, "word").equals(DATA.set_index("word"))
    assert fw.keep_rows(DATA, [fw.Row("z", 2), "s"]).equals(DATA.iloc[[0, 8]])
    assert fw.keep_rows(DATA, DATA["n"] > 6).equals(DATA[6:8])
    assert cells(fw.mark_rows(DATA, "late", "z")["late"]) == ["no"] * 7 + ["yes"] * 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fw.cut(DATA, "word"), "word"),
        (lambda: fw.cut(DATA, "n", classes=1), "classes"),
        (lambda: fw.cut(DATA, "n", classes=2.5), "classes"),
        (lambda: fw.cut(DATA, "n", thresholds=[99]), "single class"),
        (lambda: fw.merge_categories(DATA, "word", ["a"]), "at least two"),
        (lambda: fw.merge_categories(DATA, "word", ["a", "b"], name="c"), "already in use"),
        (lambda: fw.merge_categories(DATA, "word", ["a", "B"]), "Did you mean 'b'"),
        (lambda: fw.spread_categories(DATA, "word", list("abcd")), "no category left"),
        (lambda: fw.cut(DATA, "n", thresholds=["high"]), "thresholds"),
        (lambda: fw.mark_rows(DATA, "m", "s", ("same", "same")), "already in use"),
        (lambda: fw.as_numbers(DATA, "word"), "no number"),
        (lambda: fw.mark_rows(DATA, "n", "s"), "already in use"),
        (lambda: fw.keep_rows(DATA, [fw.Row("z", 3)]), "no row"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(fw.DataError, match=message):
        call()


@pytest.mark.parametrize(
    ("values", "spoilt"),
    [
        (["12", "15", "n.d.", "18"], True),
        ([1.5, 2, "?", 4], True),
        (["1", "2", "3 or more"] * 4, False),
        (["2A", "2B", "A1", "75"], False),
        (["E1", "E2", "F1", "E3"], False),
    ],
)
def test_a_stray_word_is_told_from_real_categories(values, spoilt):
    data = pd.DataFrame({"n": np.arange(len(values)), "t": values})
    if spoilt:
        with pytest.raises(fw.DataError, match="row “2”"):
            fw.famd(data)
    else:
        assert len(fw.famd(data).categories) == len(set(values))
