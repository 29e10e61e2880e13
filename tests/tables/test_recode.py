import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw

DATA = pd.DataFrame(
    {"n": [1.0, 2, 3, 4, 5, 6, 7, 8, None], "word": [*"aabbbcdd", None]}, list("stuvwxyzz")
)
DAYS = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=40)})


def cells(column):
    return column.astype(object).where(column.notna(), None).tolist()


@pytest.fixture(autouse=True)
def _the_table_is_left_as_it_was():
    before = DATA.copy()
    yield
    pd.testing.assert_frame_equal(DATA, before)


@pytest.mark.parametrize(
    ("options", "expected"),
    [({}, pd.qcut(DATA["n"], 4)), ({"thresholds": [5, 2]}, pd.cut(DATA["n"], [0, 2, 5, 9]))],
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


def classes(values, **options):
    return fw.cut(pd.DataFrame({"n": values}), "n", **options)["n"].value_counts(sort=False)


AGES, PAY, MARKS = range(15, 91), range(900, 400_000, 70), np.arange(0, 20, 0.37)


@pytest.mark.parametrize(
    ("values", "text", "language", "thresholds"),
    [
        (AGES, "25,45", "en", [25, 45]),
        (AGES, "25,45", "fr", [25, 45]),
        (AGES, "45 25", "en", [25, 45]),
        (AGES, "24,5", "en", [24.5]),
        (AGES, "24,5 44,5", "fr", [24.5, 44.5]),
        (AGES, "24.5, 44.5,", "fr", [24.5, 44.5]),
        (AGES, "20,30,40", "fr", [20, 30, 40]),
        (PAY, "1 500 2 500", "fr", [1500, 2500]),
        (PAY, "1,500, 2,500", "en", [1500, 2500]),
        (PAY, "1.500 2.500", "fr", [1500, 2500]),
        (PAY, "1\u202f500 € ; 2\u202f500,5 €", "fr", [1500, 2500.5]),
        (PAY, "1 000 10 000 100 000", "fr", [1000, 10_000, 100_000]),
        (range(500), "10 30 100", "en", [10, 30, 100]),
        (range(500), "100 200 300", "fr", [100, 200, 300]),
        (MARKS, "2,5", "fr", [2.5]),
        (MARKS, "2,5", "en", [2, 5]),
        (MARKS - 10, "−2,5 -1 1e0", "fr", [-2.5, -1, 1]),
    ],
)
def test_typed_thresholds(values, text, language, thresholds):
    found = classes(values, thresholds=text, language=language)
    assert found.equals(classes(values, thresholds=thresholds, language=language))


@pytest.mark.parametrize(
    ("values", "text", "message"),
    [
        (AGES, "10 30 100", "cutting at 10 and 100"),
        (AGES, "25,145", "cutting at 145"),
        (range(2000), "1 500 2 500", "cutting at 2500"),
        (AGES, "25 abc 45", "“abc” is not"),
        (AGES, "25 inf", "is not a number"),
        (AGES, ";", "is not a number"),
        (range(50_000), "10 30 100", "may mean 10, 30 and 100, or else 10 and 30100"),
    ],
)
def test_typed_thresholds_are_never_dropped_or_guessed(values, text, message):
    with pytest.raises(fw.DataError, match=message):
        classes(values, thresholds=text)


def test_the_names_of_classes_are_true():
    assert classes(AGES, thresholds=[24.5], language="fr").index.tolist() == ["≤ 24,5", "> 24,5"]
    assert classes([0, 2e6], thresholds=[1_234_567]).index[0] == "≤ 1234567"
    assert classes([1, 9], thresholds=[2, 3]).tolist() == [1, 0, 1]
    for scale in (1e-7, 1, 1e9):
        values = scale * np.random.default_rng(0).normal(size=101)
        found = classes(values, classes=2)
        assert (values <= float(found.index[0][2:])).sum() == found.iloc[0] == 51


@pytest.mark.parametrize(
    "days", [DAYS["day"], DAYS["day"].dt.date, DAYS["day"].dt.tz_localize("Europe/Paris")]
)
def test_dates_are_cut_at_dates(days):
    assert classes(days, classes=2).to_dict() == {"≤ 2024-01-20": 20, "> 2024-01-20": 20}
    assert classes(days, thresholds="2024-01-31").tolist() == [31, 9]
    assert classes(days, thresholds=[days[4]]).tolist() == [5, 35]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["2,400", "75", "3,000,000"], [2400, 75, 3e6]),
        (["2.400", "75", "3.000.000"], [2400, 75, 3e6]),
        (["2,400", "12.5"], [2400, 12.5]),
        (["2,400", "0,125"], [2.4, 0.125]),
        (["2,400", "1 234,567"], [2.4, 1234.567]),
        (["2,400", "750"], [2400, 750]),
        (["1'200", "1 300.5"], [1200, 1300.5]),
        (["12 %", "7,5 %"], [12, 7.5]),
        (["$1,200.50", "-$3"], [1200.5, -3]),
    ],
)
def test_text_is_read_as_in_a_file(texts, expected):
    assert fw.as_numbers(pd.DataFrame({"t": texts}), "t")["t"].tolist() == expected


@pytest.mark.parametrize("others", [["7"], ["6,1", "7.5"]])
def test_a_doubtful_number_waits_for_the_decimal_mark(others):
    table = pd.DataFrame({"t": ["1,234", *others]})
    with pytest.raises(fw.DataError, match=r"“1,234”.* 1234 or 1\.234.*decimal="):
        fw.as_numbers(table, "t")
    rest = [float(text.replace(",", ".")) for text in others]
    assert fw.as_numbers(table, "t", decimal=".")["t"].tolist() == [1234, *rest]
    assert fw.as_numbers(table, "t", decimal=",")["t"].tolist() == [1.234, *rest]


def test_units_and_numbers_among_text():
    mixed = pd.DataFrame({"t": [1.234, "$5", "6", True]})
    assert fw.as_numbers(mixed, "t")["t"].tolist() == [1.234, 5, 6, 1]
    for texts in (["5%", "0.06"], ["$5", "6 €"]):
        with pytest.raises(fw.DataError, match="same unit"):
            fw.as_numbers(pd.DataFrame({"t": texts}), "t")


@pytest.mark.parametrize("file", [b"x,y\n1.234,1\nno,2\n2.5e0,3", b"x;y\n1,234;1,5\nno;2\n2,500;3"])
def test_what_a_file_settled_is_not_asked_again(file):
    table = fw.read_table(file, row_labels=False)
    assert cells(fw.as_numbers(table, "x")["x"]) == [1.234, None, 2.5]


def test_gaps_stay_gaps_in_an_order_and_are_named_in_a_merge():
    ordered = fw.order_categories(DATA, "word", ["d", fw.MISSING, "a"])["word"]
    assert cells(ordered) == cells(DATA["word"])
    merged = fw.merge_categories(DATA, "word", ["c", fw.MISSING], language="fr")["word"]
    assert merged.iloc[-1] == "c + (manquant)"


def test_only_counts_are_added_up():
    table = fw.datasets.hair_eye().assign(year=[1990, 1990, 2005, 2010], size=1.5, id=[4, 9, 2, 7])
    merged = fw.merge_rows(table, table.index[:2], "dark", measurements="size").loc["dark"]
    assert cells(merged) == [*table.iloc[:2, :4].sum(), 1990, 1.5, None]
    with pytest.raises(fw.DataError, match="“year” holds no counts"):
        fw.merge_columns(table, ["Blue", "year"])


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
    assert not len(fw.famd(codes).variables)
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
        (lambda: fw.cut(DATA, "n", thresholds=[99]), "from 1 to 8, so cutting at 99"),
        (lambda: fw.cut(DATA, "n", thresholds=[0, 4, 8]), "cutting at 0 and 8"),
        (lambda: fw.cut(DATA, "n", thresholds=[4, np.nan]), "“nan” is not a number"),
        (lambda: fw.cut(DATA, "n", thresholds=[]), "at least one"),
        (lambda: fw.cut(DATA, "n", classes=3, thresholds=[4]), "not both"),
        (lambda: fw.cut(DATA.assign(n=1), "n"), "does not vary"),
        (lambda: fw.cut(DAYS, "day", thresholds=[19_800]), "holds dates"),
        (lambda: fw.cut(DAYS, "day", thresholds=["01/02/2024"]), "holds dates"),
        (lambda: fw.cut(DAYS, "day", thresholds=["2025-01-01"]), "to 2024-02-09"),
        (lambda: fw.cut(DAYS.astype(str), "day"), "to_datetime"),
        (lambda: fw.as_numbers(DATA, "n", decimal=";"), "decimal"),
        (lambda: fw.merge_categories(DATA, "word", ["a", "b"], fw.MISSING), "already in use"),
        (lambda: fw.merge_categories(DATA, "n", [1, 2], name="3"), "already in use"),
        (lambda: fw.merge_categories(DATA, "word", ["a"]), "at least two"),
        (lambda: fw.merge_categories(DATA, "word", ["a", "b"], name="c"), "already in use"),
        (lambda: fw.merge_categories(DATA, "word", ["a", "B"]), "Did you mean 'b'"),
        (lambda: fw.spread_categories(DATA, "word", list("abcd")), "no category left"),
        (lambda: fw.cut(DATA, "n", thresholds=["high"]), "“high” is not a number"),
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
    ("values", "mixed"),
    [
        (["12", "15", "n.d.", "18"], True),
        ([1.5, 2, "?", 4], True),
        (["1", "2", "3 or more"] * 4, False),
        (["2A", "2B", "A1", "75"], False),
        (["E1", "E2", "F1", "E3"], False),
    ],
)
def test_a_stray_word_is_told_from_real_categories(values, mixed):
    data = pd.DataFrame({"n": np.arange(len(values)), "t": values})
    if mixed:
        with pytest.raises(fw.DataError, match="row “2”"):
            fw.famd(data)
    else:
        assert len(fw.famd(data).categories) == len(set(values))


def test_a_supposition_leaves_the_other_cells_and_the_types_as_they_were():
    kinds = pd.Categorical(["u", "v", "u"])
    data = pd.DataFrame({"key": 10**17 + np.arange(3), "kind": kinds, "x": [1.0, 2.0, 4.0]})
    added = fw.add_row(data, 3, {"key": 5, "kind": "v", "x": 3})
    pd.testing.assert_frame_equal(added.iloc[:3], data, check_index_type=False)
    assert cells(added.iloc[3]) == [5, "v", 3]
    assert fw.set_value(data, 0, "key", 7)["key"].tolist() == [7, 10**17 + 1, 10**17 + 2]
