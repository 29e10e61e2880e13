"""A text file as lines of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from facto_widgets.tables.read.cells import SAMPLE, Line, is_number, tidy
from facto_widgets.tables.read.options import Options, refusal
from facto_widgets.text import DataError, Message

SEPARATORS = {
    "\t": "file.tabs",
    ";": "file.semicolons",
    "|": "file.bars",
    ",": "file.commas",
    " ": "file.spaces",
}
"""Those least likely to occur inside a cell come first."""

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_OTHER_FORMAT = re.compile(r'\s*(%PDF|<\?xml|<!doctype|<html|<table|\{\\rtf|[\[\s]*\{\s*")', re.I)
_EXCEL_HINT = re.compile(r'"?sep=([^"\n])"?.*')
_SNIFFED_CHARACTERS = 200_000


def read_text(raw: bytes, options: Options) -> list[Line]:
    text = _decode(raw, options)
    if hint := _EXCEL_HINT.match(text):
        options.separator = options.separator or hint[1]
        text = text[hint.end() :]
    if options.separator is None:
        options.separator = _guess_separator(text, options)
    text = tidy(text, "\u00a0" if options.separator == " " else " ")
    if options.separator != " ":
        text = re.sub(f'" +(?={re.escape(options.separator)})', '"', text)
    # Without strict, a quotation mark left open would swallow the lines after it.
    reader = _reader(io.StringIO(text), options.separator, strict=True)
    lines, number = [], 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                lines.append(Line(number, cells))
            number = reader.line_num + 1
    except csv.Error:
        raise refusal(Message("file.open_quote", line=number), "separator") from None
    return lines


def _decode(raw: bytes, options: Options) -> str:
    if not raw:
        raise DataError("file.empty")
    if options.encoding is None:
        from charset_normalizer import from_bytes

        matches = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0)
        # Bytes are seldom valid UTF-8 by chance, which a short file's ranking overlooks.
        best = max(matches, key=lambda match: match.multi_byte_usage, default=None)
        if best is None:
            raise refusal(Message("file.not_text"), "encoding")
        options.encoding = best.encoding
        options.note("file.encoding", encoding=best.encoding)
    try:
        text = raw.decode(options.encoding).removeprefix("\ufeff")
    except (LookupError, TypeError):
        raise DataError("file.unknown_encoding", encoding=options.encoding) from None
    except UnicodeError as error:
        line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise refusal(
            Message("file.wrong_encoding", encoding=options.encoding, line=line), "encoding"
        ) from None
    start = text[:4096]
    if len(_CONTROL.findall(start)) > len(start) / 25 or _OTHER_FORMAT.match(start):
        raise refusal(Message("file.not_text"), "encoding")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").rstrip("\x1a")


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    if separator == " ":
        lines = (line.replace("\t", " ") for line in lines)
    trimmed = (line.strip(" \n") + "\n" for line in lines)
    return csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=strict)


@dataclass(frozen=True)
class _Trial:
    """What one separator makes of the first lines."""

    separator: str
    split: set[int]
    regular: int
    numbers: int

    def beats(self, other: "_Trial") -> bool:
        # Spaces split titles and names so readily that they must also bring out more numbers,
        # or as many as commas do by cutting decimals off.
        margin = self.separator == " " and not (other.separator == "," and other.numbers)
        return (
            self.split >= other.split
            and self.regular > other.regular
            and self.numbers >= other.numbers + margin
        )


def _trials(lines: list[str]) -> Iterator[_Trial]:
    for separator in SEPARATORS:
        rows = [
            re.findall(r"[^ \t]+", line) if separator == " " else line.split(separator)
            for line in lines
        ]
        widths = [len(row) for row in rows]
        split = {position for position, width in enumerate(widths) if width > 1}
        # Titles may outnumber the rows of a small table, but they do not end the file.
        if not split or (
            2 * len(split) <= len(rows) and not {len(rows) - 2, len(rows) - 1} <= split
        ):
            continue
        width, regular = Counter(widths[position] for position in sorted(split)).most_common(1)[0]
        lone_name = widths[0] == 1 and width == 2
        if lone_name and (separator == " " or all(map(is_number, lines[1:]))):
            continue
        above = widths.index(width) - 1
        short_header = above in split and widths[above] == width - 1
        numbers = sum(is_number(cell) for row in rows[len(rows) // 2 :] for cell in row[:SAMPLE])
        yield _Trial(separator, split, regular + short_header, numbers)


def _guess_separator(text: str, options: Options) -> str:
    """`csv.Sniffer` is misled by titles, decimal commas and runs of spaces."""
    unquoted = re.sub(r'(?<![^\s,;|])"(?:[^"]|"")*"', "x", text[:_SNIFFED_CHARACTERS])
    lines = list(islice(filter(str.strip, unquoted.split("\n")), SAMPLE))
    best = None
    for trial in _trials([line for line in lines if not line.startswith("# ")] or lines):
        if best is None or trial.beats(best):
            best = trial
    if best is None:
        options.doubt(Message("file.no_separator"), "separator")
        return "\t"
    options.note("file.separator", separator=Message(SEPARATORS[best.separator]))
    return best.separator
