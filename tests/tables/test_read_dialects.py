"""Tables written in random dialects come back as they were."""

import csv
import io
import json
from contextlib import suppress

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from facto_widgets.tables.read import inspect_file, read_table
from facto_widgets.text import DataError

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


@SEEDED
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from([None, False, 1, 2]))
def test_any_text_is_read_or_cleanly_refused(pieces, header):
    with suppress(DataError):
        for note in inspect_file("".join(pieces).encode(), header=header).notes:
            note.text("fr")
