"""The upload screen shows a file as it was understood, and every refusal has a way on."""

import re
from io import BytesIO

import pandas as pd
import pytest

import facto_widgets as fw
from tests.analysis.cases import assert_close
from tests.widgets.user import control, controls, elements, status, text_of, upload

CITIES = fw.datasets.temperatures().iloc[:, :12]
AGES = b"age,18,40\nweight,60,72\nheight,170,168\nshoe,38,42\n"
STRAYS = b"town,a,b\nBrest,1,2\nCaen,n.d.,n.d.\nMetz,4,7\nNice,3,9\nPau,8,5\n"


@pytest.fixture
def start(explore):
    return explore()


def alerts(start):
    return [x.text for x in elements(start) if x.attributes.get("role") == "alert"]


def can_explore(start):
    return [x for x in controls(start) if x.text == "Explore"]


def test_rows_kinds_and_guesses_are_in_sight(start):
    table = CITIES.assign(coast=["yes", "no", "no"] * 5, day=pd.date_range("2024", periods=15))
    upload(start, "a.csv", table.to_csv(sep=";", decimal=",").encode())
    kinds = next(x for x in elements(start) if x.attributes.get("class") == "fw-kinds")
    assert kinds.text == "numeric" * 12 + "categorical" + "date"
    shown = {
        name: control(start, name).options[0] for name in ("Separator", "Decimals", "Encoding")
    }
    assert shown == {
        "Separator": "semicolon (guessed)",
        "Decimals": "comma (guessed)",
        "Encoding": "UTF-8 (guessed)",
    }
    control(start, "Explore").click()
    assert_close(start.explorer.analysis.variances, fw.pca(CITIES).variances)


@pytest.mark.parametrize(
    ("content", "answer", "expected"),
    [
        (AGES, "Column names: line 1", [[60, 72], [170, 168], [38, 42]]),
        (b"n;x;y\na;1,234;7\nb;2,345;9\n", "Decimals: comma", [[1.234, 7], [2.345, 9]]),
    ],
)
def test_a_refusal_shows_the_rows_and_offers_its_answers(start, content, answer, expected):
    upload(start, "a.csv", content)
    assert alerts(start)
    assert not re.search(r"\w=", text_of(start))
    assert [x for x in elements(start) if x.name == "td"]
    assert not can_explore(start)
    control(start, answer).click()
    control(start, "Explore").click()
    assert start.data.to_numpy().tolist() == expected


def test_gaps_lines_and_accents_can_be_corrected(start):
    content = "town;a;b\nŁódź;1;-99\nKraków;4;5\nGdańsk;3;9\nToruń;8;2\nŻory;2;2\n".encode("cp1250")
    upload(start, "a.csv", content)
    control(start, "Encoding").choose("Windows, Central European")
    control(start, "Gaps").fire("change", "-99; n. d.")
    control(start, "Lines left out").fire("change", "6")
    control(start, "Explore").click()
    assert start.data["b"].isna().to_dict() == {"Łódź": 1, "Kraków": 0, "Gdańsk": 0, "Toruń": 0}
    assert 'encoding="cp1250"' in start.explorer.code(standalone=True)


def test_a_refused_sheet_keeps_its_menu(start):
    with pd.ExcelWriter(file := BytesIO()) as book:
        pd.read_csv(BytesIO(AGES), header=None).to_excel(
            book, sheet_name="odd", header=False, index=False
        )
        CITIES.to_excel(book, sheet_name="cities")
    upload(start, "a.xlsx", file.getvalue())
    control(start, "Sheet").choose("cities")
    control(start, "Explore").click()
    assert start.data.shape == CITIES.shape


@pytest.mark.parametrize("bad", [b"", b"%PDF-1.4 ...", b"PK\x03\x04 cut", AGES])
def test_the_last_good_table_stays(start, bad):
    upload(start, "good.csv", CITIES.to_csv().encode())
    upload(start, "bad.csv", bad)
    assert alerts(start)
    (button,) = can_explore(start)
    button.click()
    assert start.data.shape == CITIES.shape


def test_a_doubt_reaches_whoever_opens_a_path(explore, tmp_path):
    CITIES.to_csv(path := tmp_path / "a.csv", header=False)
    assert "header=1" in status(explore(path))
    path.write_bytes(AGES)
    with pytest.raises(fw.DataError, match=r"header=1.*fw\.read_table"):
        explore(path)


def test_a_refused_setting_leaves_the_rows_in_sight(start):
    upload(start, "a.csv", CITIES.rename({"Nice": "Nîmes"}).to_csv().encode("cp1252"))
    control(start, "Encoding").choose("UTF-8")
    assert alerts(start)
    assert "Bordeaux" in text_of(start)
    assert not can_explore(start)


def test_lines_to_leave_out_may_be_a_range_and_must_be_numbers():
    start = fw.explore()
    upload(start, "a.csv", CITIES.to_csv().encode())
    control(start, "Lines left out").fire("change", "2; 4-6")
    assert f"{len(CITIES) - 4} rows" in text_of(start)
    control(start, "Lines left out").fire("change", "abc")
    assert "does not name lines" in text_of(start)
    assert f"{len(CITIES) - 4} rows" in text_of(start)


def test_words_in_every_column_are_refused_in_the_controls_terms(start):
    rows = (f"r{k};{k}.5;{k * k}.5" for k in range(12))
    upload(start, "a.csv", "\n".join(["id;a;b", *rows, "z;secret;secret"]).encode())
    control(start, "Explore").click()
    assert "“Gaps”" in alerts(start)[0]
    assert "fw." not in text_of(start)


def test_short_lines_are_settled_by_one_click(start):
    upload(start, "a.csv", b"id;a;b;c\nw;1;2;3\nx;4;5\ny;7;8\nz;1;5;9\nv;2;2;7\n")
    control(start, "Short lines: end in gaps").click()
    control(start, "Explore").click()
    assert start.data["c"].isna().tolist() == [False, True, True, False, False]


@pytest.mark.parametrize("line", ["odd;1;2;3", "odd;1", 'odd;"1;2', "odd;1,234;2"])
@pytest.mark.parametrize("place", [5, 150, 2_000])
def test_a_refusal_shows_names_kinds_and_the_line_at_fault(start, line, place):
    rows = [f"town {k};{k};{k % 7}" for k in range(3_000)]
    rows[place - 2] = line
    upload(start, "a.csv", "\n".join(["town;size;rank", *rows]).encode())
    by_class = {x.attributes.get("class"): x for x in elements(start)}
    assert by_class["fw-kinds"].text.startswith("categorical" + "numeric" * 2)
    assert by_class["fw-faulty"].text.startswith(f"{place}odd")
    assert "townsizerank" in next(x for x in elements(start) if x.name == "thead").text


@pytest.mark.parametrize(
    "content", [b"name,code\n" + b"".join(b"n%d,c%d\n" % (k, k) for k in range(40)), STRAYS]
)
def test_a_table_that_cannot_be_explored_names_no_keyword(start, content):
    upload(start, "a.csv", content)
    control(start, "Explore").click()
    assert alerts(start)
    assert not re.search(r"\w=|fw\.", text_of(start))


def test_subtotals_beside_their_blocks_leave_the_rows_their_names(start):
    counts = fw.datasets.children().iloc[:14, :5].rename_axis("word")
    halves = {"first": counts[:7], "second": counts[7:]}
    table = pd.concat(
        {k: pd.concat([x, x.sum().to_frame("Subtotal").T]) for k, x in halves.items()}
    )
    upload(start, "a.csv", table.rename_axis(["half", "word"]).to_csv().encode())
    control(start, "Explore").click()
    active = start.explorer.analysis.rows.active
    assert active.index[active].tolist() == counts.index.tolist()
