"""Tables written in random dialects come back as they were."""

import csv
import io
import json
from collections import Counter
from random import Random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facto_widgets.tables.read import inspect_file, read_table
from facto_widgets.text import DataError

pytestmark = pytest.mark.filterwarnings("ignore::facto_widgets.tables.read.FileWarning")

SEEDED = settings(max_examples=200, derandomize=True, database=None, deadline=None)
WORDS = ["oui", "None", "Plutôt pas", "été", "a;b", "x, y", 'dit "non"', "l’œuf", "15-24", "> 60"]
NAMES = ["Août", "poids, kg", "x1", "Long.jump", "100m", "salon de thé", "âge"]
CELLS = [
    st.sampled_from(WORDS),
    st.integers(-999, 999),
    st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
]


@st.composite
def tables(draw):
    rows = draw(st.integers(2, 7))
    columns = {}
    for name in draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True)):
        cells = draw(st.sampled_from(CELLS))
        rest = st.lists(cells | st.none(), min_size=rows - 1, max_size=rows - 1)
        columns[name] = draw(st.permutations([draw(cells), *draw(rest)]))
    stem = draw(st.sampled_from(["r", "Saint Lô ", "élève_"]))
    return [f"{stem}{row}" for row in range(rows)], columns


@st.composite
def files(draw, labels, columns):
    def pick(*choices):
        return draw(st.sampled_from(choices))

    separator, decimal = pick(",", ";", "\t", " ", "|"), pick(".", ",")
    thousands = pick("", " ", "\u00a0", "'", "," if decimal == "." else ".")
    gap = pick("NA", "#N/A", "NaN" if separator == " " else "")

    def spell(cell):
        if isinstance(cell, float):
            return f"{cell:,.2f}".translate(str.maketrans({",": thousands, ".": decimal}))
        return gap if cell is None else str(cell)

    end = pick("\n", "\r\n", "\r")
    text = io.StringIO()
    text.write(
        pick(
            "", f"Enquête menée en 2024 auprès des élèves{end}{end}", f"# Source: Insee, 2024{end}"
        )
    )
    quoting = pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    writer = csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting)
    writer.writerow([*pick(["name"], [""], []), *columns])
    for row in zip(labels, *columns.values(), strict=True):
        writer.writerow(map(spell, row))
        text.write(pick("", "", end))
    return text.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252"))


@SEEDED
@given(tables(), st.data())
def test_a_table_survives_any_dialect(table, data):
    labels, columns = table
    raw = data.draw(files(labels, columns))
    expected = pd.DataFrame(columns, index=labels)
    found = read_table(raw)
    pd.testing.assert_frame_equal(
        found, expected, check_dtype=False, check_names=False, check_exact=True
    )
    options = json.loads(json.dumps(found.attrs["read_with"]))
    pd.testing.assert_frame_equal(read_table(raw, **options), found)


PIECES = [*',,;;\t "\n\n\n.-#%é', "1", "23", "456", "0", "a", "NA", "Total", "1e999", "2024-01-01"]


def test_any_text_is_read_or_cleanly_refused():
    random, outcomes = Random(0), Counter()
    for _ in range(400):
        raw = "".join(random.choices(PIECES, k=random.randrange(40))).encode()
        try:
            reading = inspect_file(raw, header=random.choice([None, False, 1, 2]))
        except DataError as error:
            assert error.message.text("fr")  # noqa: PT017 (either outcome is right)
            outcomes["refused"] += 1
            continue
        assert all(note.text("fr") for note in reading.notes)
        pd.testing.assert_frame_equal(read_table(raw, **reading.options), reading.table)
        outcomes["read"] += 1
    assert min(outcomes["read"], outcomes["refused"]) > 80


def test_most_damaged_files_are_read_and_keep_their_sound_cells():
    random, read = Random(1), 0
    names, labels = ["height", "mass", "age"], [f"tree {letter}" for letter in "abcdefgh"]
    for _ in range(300):
        cells = [[str(random.randrange(1, 999)) for _ in names] for _ in labels]
        row, column = random.randrange(1, 7), random.randrange(3)
        cells[row][column] = "".join(random.choices(PIECES, k=random.randrange(3)))
        lines = [["name", *names], *([x, *line] for x, line in zip(labels, cells, strict=True))]
        try:
            found = read_table("\n".join(map(";".join, lines)).encode())
        except DataError:
            continue
        read += 1
        assert found.index.tolist() == labels
        for sound in {0, 1, 2} - {column}:
            assert found[names[sound]].tolist() == [int(line[sound]) for line in cells]
    assert read > 200


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"seperator": ";"}, "mean 'separator'"),
        ({"header": "False"}, "header"),
        ({"row_labels": "False"}, "row_labels"),
        ({"missing": False}, "missing"),
        ({"skip": [0, 9]}, "0 and 9"),
    ],
)
def test_a_keyword_that_cannot_be_used_is_refused(options, named):
    with pytest.raises(DataError, match=named):
        read_table(b"city;x\nBrest;1\nLille;2\n", **options)


@pytest.mark.parametrize("options", [{"separator": ";"}, {"encoding": "cp1252"}])
def test_a_workbook_takes_no_keyword_of_text(options):
    pd.DataFrame({"x": [1, 3], "y": [2, 5]}).to_excel(file := io.BytesIO())
    with pytest.raises(DataError, match="workbook"):
        read_table(file.getvalue(), **options)
