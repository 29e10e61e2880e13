"""What a single cell may spell: a number in some notation, or a gap."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from facto_widgets.engine.arrays import Floats

Cell: TypeAlias = str | float
"""Only workbooks hold floats, which no notation must touch."""

SAMPLE = 200
"""Rows enough to see a file's layout."""

GAPS = frozenset(
    {"", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "<NA>", "NULL"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
    | {"#VALEUR!", "#NOMBRE!", "#NOM?", "#NUL!"}
)
GAPS_AMONG_NUMBERS = frozenset({"-", "–", "—", ".", "..", "...", "?", "na", "N.A.", "n.a.", "null"})
"""These may be real answers in a column of text."""
ANY_GAP = GAPS | GAPS_AMONG_NUMBERS

UNITS = "%€$£"
_FULL_WIDTH_NUMBER = re.compile(r"[\s\d.,+\-\uff0b-\uff0e]+")
OTHER_MARK = {".": ",", ",": "."}
_SPELLINGS = {" ": " \u00a0\u202f\u2009", "'": "'’"}


@dataclass
class Line:
    """A row that is not blank, and where it starts in the file, counting from 1."""

    number: int
    width: int
    content: bytes | list[Cell]
    """Text is split only on demand, since pandas reads the body."""
    separator: str = ""
    rows: int = 1
    """The middle of a long and regular file comes in runs of lines."""

    @cached_property
    def cells(self) -> Sequence[Cell]:
        if isinstance(self.content, list):
            return self.content
        row = io.BytesIO(self.content).readline().decode()
        return next(csv.reader([row], delimiter=self.separator, skipinitialspace=True))

    def split(self) -> list["Line"]:
        if isinstance(self.content, list):
            return [self]
        rows = self.content.split(b"\n")
        return [Line(k, self.width, row, self.separator) for k, row in enumerate(rows, self.number)]

    @cached_property
    def texts(self) -> list[str]:
        return [tidy(str(cell)) for cell in self.cells]

    @cached_property
    def reach(self) -> int:
        """How many cells it has, without the empty ones at its end."""
        return next((at for at in range(len(self.texts), 0, -1) if self.texts[at - 1]), 0)

    def reads_as(self, other: "Line") -> bool:
        return tidy(str(self.cells[0])) == other.texts[0] and self.texts == other.texts

    def overflows(self, width: int) -> bool:
        """Whether it has a value past this width."""
        end = self.separator.encode() * (self.width - width)
        is_padded = isinstance(self.content, bytes) and self.content.endswith(end)
        return self.width > width and not is_padded and self.reach > width


class Merge(NamedTuple):
    """Cells of a sheet that are shown as one."""

    lines: range
    places: range
    number: float | None


@dataclass(frozen=True)
class Notation:
    """A way to write numbers. `thousands` holds every mark that may group digits."""

    decimal: str
    thousands: str = ""

    @cached_property
    def marks(self) -> str:
        return "".join(_SPELLINGS.get(mark, mark) for mark in self.thousands)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        # One number groups its digits with one mark: the comma of 1 234,567 is a decimal comma.
        groups = (rf"(?:[{_SPELLINGS.get(mark, mark)}]\d{{3}})+" for mark in self.thousands)
        whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{'|'.join(groups)}))"
        digits = rf"(?:{whole}(?:[{self.decimal}]\d*)?|[{self.decimal}]\d+)"
        return re.compile(rf"[-+−]?(?:{digits}(?:[eE][-+]?\d+)?|[iI]nf(?:inity)?)")

    def read(self, texts: list[str]) -> Floats:
        """The value of each text, or NaN if it is not a number in this notation."""
        signs = str.maketrans(f"{self.decimal}−", ".-", self.marks)
        fits = self.pattern.fullmatch
        return np.array([float(text.translate(signs)) if fits(text) else np.nan for text in texts])


LENIENT = {decimal: Notation(decimal, f"{other} '") for decimal, other in OTHER_MARK.items()}
_NUMBER = re.compile("|".join(notation.pattern.pattern for notation in LENIENT.values()))


def bare(text: str, unit: str = UNITS) -> str:
    """A number without the sign of its unit: ``12 %``, ``-$5``."""
    return re.sub(rf"^([-+−]?)[{unit}]\s*|\s*[{unit}]$", r"\1", text)


@lru_cache(maxsize=2**14)
def is_number(cell: Cell) -> bool:
    """Whether a cell is a number in any notation."""
    if not isinstance(cell, str):
        return True
    return bool(_NUMBER.fullmatch(cell) or _NUMBER.fullmatch(bare(cell.strip())))


def has_two_values(text: str) -> bool:
    """Such as 1,234, whose mark may come before decimals or group thousands."""
    return bool(re.fullmatch(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}", text))


def tidy(text: str) -> str:
    """One spelling for answers that look the same, whatever their accents and spaces."""
    if text.isascii():
        return text.strip()
    form: Any = "NFKC" if _FULL_WIDTH_NUMBER.fullmatch(text) else "NFC"
    return unicodedata.normalize(form, text).replace("\u00a0", " ").strip()
