"""Numbers that measure nothing: keys, dates and survey weights.

A name alone proves little, and neither do the values, so most rules ask for both.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

import numpy as np

from facto_widgets.engine.arrays import Floats, correlations
from facto_widgets.tables.kinds import FEW_VALUES
from facto_widgets.tables.labels import Label
from facto_widgets.tables.table import Table, remembered

Purpose = Literal["identifier", "date", "weights"]

_KEY = re.compile(
    r"(id\d*|ident|identifiant|identifier|uid|uuid|guid|matricule|numero|n°|siret|siren|zip|insee)"
    r"( .+)?|.+ (id|identifier|uid|(?<!of )code)|code .+|(case|resp|respondent|row|user|subject)id"
    r"|(id|ident|num|no) ?(men|menage|ind|indiv|quest|enq|log|fiche|dossier|hh|pers)"
    r"|postcode|zipcode|seqn|(customer|client|account|invoice|order|ticket|phone|serial|patient"
    r"|student|employee|case|record) (no|nr|num|number)"
)
_SERIAL = re.compile(
    r"num|index|idx|key|cle|code|row|record|obs|observation|case|serial|seed|unnamed 0"
    r"|subject|sujet|respondent|repondant|participant|individual|individu|patient|student|etudiant"
    r"|client|customer|ticket|phone|telephone"
)
_REPLICATE = re.compile(r"rep|repet|repetition|replicate?|replique")
_NUMBERING = re.compile(r"(.+ )?(no|nr|num|number)|(no|num) .+")
_STEPPED = re.compile(
    r"\b(age|dose|rank|rang|classement|place|position|score|note|level|niveau|size|taille|length"
    r"|longueur|depth|profondeur|distance|time|temps|duration|duree|hour|heure|day|jour|week"
    r"|semaine|month|moi|year|annee|experience|count|nombre|nb|effectif)s?\b"
)
"""Measures that a design or a sort may well put in the order 1, 2, 3..."""
YEAR = re.compile(r"\b(year|yr|annee|an|date|millesime)s?\b")
_STAMP = re.compile(r"\b((?<!\bto )dates?|datetime|timestamp|horodateur)\b")
_EVENT = (
    r"birth|death|start|end|first|last|due|visit|order|purchase|delivery|survey|interview|entry"
    r"|exit|admission|discharge|arrival|departure|sampling|collection|observation|test|calendar"
)
_DAY = re.compile(
    rf"(({_EVENT}) ?)?(day|date)|(jour|journee|day)( (of|de|du|d) .+| \d+)?"
    r"|date(naiss|deb|fin|enq|of)\w*"
)
_OF_A_DAY = re.compile(r"(?<!per )(?<!par )\b(day|jour)\b")
"""This may as well be a day's sales."""
_OF_A_SURVEY = r"finale?|men|menage|ind|indiv|individu|hh|household|person|sample|norm|post|calib"
_WEIGHT = re.compile(
    rf"w|(({_OF_A_SURVEY}) ?)?(weights?|poids)( ?({_OF_A_SURVEY}))?|wt\w*|\w*wgh?t\d*"
    r"|i?pond(?! [a-z]{4})[\w ]*|extri\w*|(coef |coefficient (de )?)?redressement"
)
_SURVEY_WEIGHT = re.compile(
    r"(survey|sampling|design|p|d|an|raking) ?(weights?|wt|wgt)|pspwght|wtssall"
    r"|poids (de )?(sondage|redressement|calage)|((coef|coefficient) (de )?)?ponderation"
)
FEWEST_DATES = 5
FEWEST_YEARS = 7
LONG_SERIES = 30
SERIAL_DAYS = 10_000
"""Spreadsheets count days from 1900, and computers seconds from 1970: both give more."""
LIKELY_DAYS = 20_000, 60_000
"""From 1954 to 2064."""
FOLLOWS_TOTAL = 0.9
"""The correlation with the rows' totals from which decimals are rather a mean or a share."""


@lru_cache(maxsize=2**15, typed=True)
def words(label: Label) -> str:
    """A label in small letters, with no accent, and spaces between words: PassengerId has two."""
    text = " ".join(map(str, label)) if isinstance(label, tuple) else str(label)
    text = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)).replace("º", "°")
    return " ".join(re.findall(r"[^\W_]+°?", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))).lower()


@remembered
def purposes(table: Table) -> dict[Label, Purpose]:
    """What each numeric column is for, if it is not a measure."""
    found: dict[Label, Purpose] = {}
    numeric = table.dense_numbers
    start = table.first_numbers(numeric)
    whole = ((start == np.round(start)) | np.isnan(start)).all(axis=0)
    numbered = [numeric[k] for k in np.flatnonzero(whole & ~(start < 0).any(axis=0))]
    for column in _counting_rows(table, numbered):
        found[column] = "identifier"
    for column in numbered:
        if _is_named_key(table, column) or _numbers_replicates(table, column):
            found[column] = "identifier"
    for k in np.flatnonzero(~(start < SERIAL_DAYS).any(axis=0)):
        if _is_named_date(table, numeric[k]) or (whole[k] and _spells_dates(table, numeric[k])):
            found[numeric[k]] = "date"
    # Qualtrics adds this to every export: it is how long the form took.
    found |= {column: "date" for column in numbered if column == "Duration (in seconds)"}
    return found | {c: "weights" for c in named_weights(table) if _weighs_rows(table, c)}


def _weighs_rows(table: Table, column: Label) -> bool:
    """A body weight has no reason to average 1, nor, among answers, to be fine and far spread."""
    values = _present(table, column)
    if _SURVEY_WEIGHT.fullmatch(words(column)) or abs(values.mean() - 1) < 0.03:
        return True
    answers = len(table.columns_of("categorical")) + len(coded_columns(table))
    return bool(
        answers >= max(3, len(table.columns) / 3)
        and len(table) >= LONG_SERIES
        and values.std() > 0.3 * values.mean()
        and not np.allclose(values, np.round(values, 1), rtol=0, atol=1e-6)
    )


@remembered
def coded_columns(table: Table) -> list[Label]:
    return [column for column in table.dense_numbers if table.looks_like_codes(column)]


@remembered
def named_weights(table: Table) -> list[Label]:
    """The columns that could be survey weights, by their names and their signs."""
    names = ((column, words(column)) for column in table.dense_numbers)
    named = (c for c, name in names if _WEIGHT.fullmatch(name) or _SURVEY_WEIGHT.fullmatch(name))
    return [
        c for c in named if len(v := _present(table, c)) == len(table) and 0 <= v.min() < v.max()
    ]


@remembered
def year_columns(table: Table, counted: bool) -> list[Label]:
    """Among measures, a year that names each row. Among counts, which may also lie near 2,000,
    years say so by their name, their even steps, or by staying there while the counts vary."""
    numeric = table.dense_numbers
    start = table.first_numbers(numeric)
    found = []
    for k in np.flatnonzero(~((start < 1000) | (start > 2100)).any(axis=0)):
        values = _present(table, numeric[k])
        if len(values) and _is_whole(values) and 1000 <= values.min() <= values.max() <= 2100:
            steps = np.diff(np.unique(values))
            even = len(steps) >= FEWEST_DATES - 1 and np.ptp(steps) == 0 and steps[0] <= 10
            odd = values.min() >= 1500 and (even or _vary_severalfold(table))
            named = YEAR.search(words(numeric[k]))
            if (odd or named) if counted else (named and even and len(steps) + 1 == len(table)):
                found.append(numeric[k])
    return found


@remembered
def _vary_severalfold(table: Table) -> bool:
    cells = np.nan_to_num(table.some_numbers(table.dense_numbers, slice(1000)))
    varied = cells.max(axis=0) > 3 * cells.min(axis=0)
    return len(cells) >= FEWEST_YEARS and bool(varied.mean() > 0.6)


def _present(table: Table, column: Label) -> Floats:
    values = table.raw_numbers(column)
    return values[np.isfinite(values)]


def _is_whole(values: Floats) -> bool:
    return bool((values == np.round(values)).all())


def _numbers_replicates(table: Table, column: Label) -> bool:
    """1, 2, 3, then 1 again."""
    if not _REPLICATE.fullmatch(words(column)):
        return False
    numbers, counts = np.unique(_present(table, column), return_counts=True)
    is_series = len(numbers) > 1 and np.array_equal(numbers, range(1, len(numbers) + 1))
    return is_series and 2 * int(counts.min()) >= counts.max()


def _is_named_key(table: Table, column: Label) -> bool:
    name = words(column)
    sure, likely = _KEY.fullmatch(name), _SERIAL.fullmatch(name)
    if not (sure or likely or _NUMBERING.fullmatch(name)):
        return False
    values = _present(table, column)
    if len(values) < 3 or not _is_whole(values):
        return False
    count = len(np.unique(values))
    distinct = count >= 0.95 * len(values)
    if sure:  # it may repeat, as a household's does; only a few values make it a category
        return distinct or count > FEW_VALUES
    if not distinct:
        return False
    rising = bool((np.diff(values) > 0).all())
    unbroken = np.ptp(values) + 1 == count
    if unbroken and values.min() <= 1 and (rising or count > FEW_VALUES):
        return True
    if likely:
        dense = count > FEW_VALUES and np.ptp(values) < 2 * count
        issued = count >= LONG_SERIES and values.min() >= 1e5
        return bool(dense or issued or (rising and count > FEW_VALUES) or np.median(values) > 1e6)
    return bool(unbroken and count > FEW_VALUES)


def _counting_rows(table: Table, columns: list[Label]) -> Iterator[Label]:
    """Whatever their names: 1, 2, 3... or 1001, 1002..., less a few if the series is long."""
    size = len(table)
    if size <= FEW_VALUES:
        return
    start = table.first_numbers(columns)
    firsts = [0, 1, *(10**power + 1 for power in range(2, 10))]
    lost = size // 4 if size >= LONG_SERIES else 0
    for k in np.flatnonzero(np.isin(start[0], firsts) & (start[1:] > start[:-1]).all(axis=0)):
        column, values = columns[k], table.raw_numbers(columns[k])
        if (
            (values[1:] > values[:-1]).all()
            and np.ptp(values) < size + lost
            and _is_whole(values)
            and not _STEPPED.search(words(column))
            and not _ranks_beside(table, column, columns, values)
        ):
            yield column


def _ranks_beside(table: Table, column: Label, columns: list[Label], values: Floats) -> bool:
    """In a table of rankings, one of them may happen to be the order of the rows."""
    others = [table.raw_numbers(other) for other in columns[:4] if other != column]
    return len(others) > 1 and all(np.array_equal(np.sort(each), values) for each in others)


def _is_named_date(table: Table, column: Label) -> bool:
    """A name that only mentions a day needs values that run like a calendar's."""
    name = words(column)
    stamp, day = _STAMP.search(name), _DAY.fullmatch(name)
    if not (stamp or day or _OF_A_DAY.search(name)) or not len(values := _present(table, column)):
        return False
    if stamp:
        return bool(np.median(values) >= SERIAL_DAYS)
    steps, (first, last) = np.diff(values), LIKELY_DAYS
    in_order = (steps >= 0).all() or (steps <= 0).all()
    runs = len(values) >= FEWEST_DATES and in_order and np.median(np.abs(steps)) <= 31
    return bool(
        (day or runs) and values.min() >= SERIAL_DAYS and first <= np.median(values) <= last
    )


def _spells_dates(table: Table, column: Label) -> bool:
    """Such as 20240131."""
    if not table.raw_numbers(column)[0] >= 19000101:
        return False
    values = _present(table, column)
    year, month, day = values // 10_000, values // 100 % 100, values % 100
    valid = (year <= 2100) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    return (
        len(values) >= FEWEST_DATES and _is_whole(values) and bool((valid & (year >= 1900)).all())
    )


def measure_columns(table: Table) -> list[Label]:
    """Beside mostly whole counts, those of decimals that do not follow the rows' totals."""
    numeric = table.dense_numbers
    values = table.some_numbers(numeric, slice(200)) if len(numeric) > 2 else np.empty((1, 0))
    is_split, present = values > np.floor(values), np.count_nonzero(~np.isnan(values), axis=0)
    is_whole = ~is_split.any(axis=0)
    found = np.flatnonzero(2 * is_split.sum(axis=0) > present)
    if not len(found) or 3 * is_whole.sum() < 2 * len(numeric):
        return []
    values, weights = (
        np.nan_to_num(values, posinf=0, neginf=0),
        np.full(len(values), 1 / len(values)),
    )
    totals = values[:, is_whole].sum(axis=1, keepdims=True)
    follows = correlations(values[:, found], totals, weights)[:, 0] > FOLLOWS_TOTAL
    return [numeric[k] for k in found[~follows]]
