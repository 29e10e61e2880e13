"""A file's first rows as they were understood, with a control for every guess."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.default_roles import Reader
from facto_widgets.figures.sheets.sheet import frame_sheet, printed
from facto_widgets.session.upload import Upload
from facto_widgets.tables.read.columns import Column
from facto_widgets.tables.read.options import MERGED_NUMBERS
from facto_widgets.tables.read.outcome import Doubt
from facto_widgets.tables.read.text import ENCODINGS
from facto_widgets.tables.table import Table
from facto_widgets.text import DataError, Speaker
from facto_widgets.text.catalogue import LONGEST_LIST
from facto_widgets.text.markup import Element, tag
from facto_widgets.widgets.panel import Handler
from facto_widgets.widgets.parts.controls import button, labelled, row, select, text_field

PREVIEW_LINES, PREVIEW_COLUMNS = 6, 30
HEADER_LINES = 10
MOST_DOUBTS = 12
"""The others are told among the notes."""
LONGEST_RUN = 100_000
_RUN = re.compile(r"(\d{1,9})(?:\s*[-–:]\s*(\d{1,9}))?")
MARKS = {".": "start.point", ",": "start.comma"}
SEPARATORS = {
    ";": "start.semicolon",
    ",": "start.comma",
    "\t": "start.tab",
    " ": "start.space",
    "|": "start.bar",
}
NAMED: dict[str, dict[Any, str]] = {
    "separator": SEPARATORS,
    "decimal": MARKS,
    "thousands": {"": "start.none", " ": "start.space", **MARKS, "'": "start.apostrophe"},
    "encoding": ENCODINGS,
    "header": {False: "start.none"},
    "row_labels": {False: "start.none", True: "start.first_column"},
    "gaps_as_zero": {False: "start.as_gaps", True: "start.as_zeros"},
    "fill_down": {False: "start.at_top", True: "start.on_each_row"},
    "merged_numbers": {way: f"start.merged_{way}" for way in MERGED_NUMBERS},
    "pad_lines": {False: "start.refused", True: "start.padded"},
}
"""The values that each menu always has, with the key of their words."""
NEVER_GUESSED = ("merged_numbers", "pad_lines")
CONTROLS = {
    "text": (
        "header",
        "row_labels",
        "separator",
        "decimal",
        "thousands",
        "encoding",
        "missing",
        "skip",
    ),
    "workbook": ("header", "row_labels", "decimal", "missing", "skip"),
    "typed": ("row_labels",),
}


def _lines(text: str) -> list[int]:
    runs = [(int(a), int(b or a)) for a, b in _RUN.findall(text)]
    if _RUN.sub("", text).strip(" ,;") or not all(0 <= b - a < LONGEST_RUN for a, b in runs):
        raise DataError("start.not_lines", text=text[:40])
    return [line for first, last in runs for line in range(first, last + 1)]


@dataclass(frozen=True)
class Preview:
    upload: Upload
    say: Speaker
    on_option: Callable[[str, Any], object]
    on_explore: Handler

    def render(self) -> Element:
        say, upload, reading = self.say, self.upload, self.upload.reading
        is_read = reading is not None and not upload.refusal
        shown = upload.doubts[:MOST_DOUBTS]
        causes = [doubt.cause for doubt in shown]
        size = None
        if reading and is_read:
            size = say("word.size", rows=len(reading.table), columns=reading.table.shape[1])
        notes = (
            [note for note in reading.notes if note not in causes] if reading and is_read else []
        )
        return tag(
            "section.fw-card.fw-preview",
            tag(
                "header",
                tag("strong", say("start.pasted") if upload.file.pasted else upload.file.name),
                tag("span.fw-quiet.fw-grow", size),
                button(
                    say("start.go"),
                    self.on_explore,
                    say("start.go_tip"),
                    is_read,
                    repeats=True,
                    data_main=True,
                ),
            ),
            tag("p.fw-refusal", say.label(upload.refusal), role="alert")
            if upload.refusal and not causes
            else None,
            map(self._doubt, shown),
            row(map(self._control, self._options())),
            tag("p.fw-quiet", say("start.earlier_rows")) if upload.is_stale else None,
            tag("div.fw-scroll", self._rows(reading.table))
            if reading and len(reading.table)
            else None,
            tag("p.fw-quiet", " ".join(map(say.label, notes))),
        )

    @property
    def _has_rows(self) -> bool:
        """Or may have some once a control is set."""
        upload = self.upload
        return bool(upload.doubts or (upload.reading and len(upload.reading.table)))

    def _options(self) -> list[str]:
        upload, reading = self.upload, self.upload.reading
        sheet = ["sheet"] if reading and len(reading.sheets) > 1 else []
        usual = CONTROLS[reading.format] if reading and self._has_rows else ()
        doubted = (doubt.option for doubt in upload.doubts if doubt.option)
        return list(dict.fromkeys([*sheet, *usual, *doubted, *upload.file.options]))

    def _doubt(self, doubt: Doubt) -> Element:
        """Its cause, the name of the control that settles it, and that control's likely values."""
        say, option, text = self.say, doubt.option, self.say.label(doubt.cause)
        values = doubt.values if len(doubt.values) < 3 or not doubt.slight else ()
        answers = [self._answer(option, value) for value in values if option]
        if option and not doubt.values:
            text = f"{text} {say('start.settled_by', control=say(f'start.{option}'))}"
        if self.upload.refusal:
            return tag("div.fw-row.fw-refusal", tag("span", text, role="alert"), answers)
        return tag(
            "div.fw-row.fw-quiet" if doubt.slight else "div.fw-row.fw-doubt",
            tag("span", text, role="status"),
            answers,
        )

    def _answer(self, option: str, value: Any) -> Element:
        say = self.say
        is_long = isinstance(value, list) and len(value) > LONGEST_LIST
        words = value if is_long else self._words(option, value)
        text = say("start.answer", control=say(f"start.{option}"), value=words)
        text = say(f"start.without_{option}") if value == [] else text
        return button(text, lambda _: self.on_option(option, value), say(f"start.{option}_tip"))

    def _words(self, option: str, value: Any) -> str:
        if value is None:
            return self.say("start.guess")
        if isinstance(value, list | tuple):
            return "; ".join(map(str, value)) or self.say("start.none")
        if option == "header" and value:
            return self.say("start.line", line=value)
        key = NAMED.get(option, {}).get(value)
        return self.say(key) if key else self.say.label(value)

    def _control(self, option: str) -> Element:
        say, upload, reading = self.say, self.upload, self.upload.reading
        given = upload.file.options.get(option)
        guessed = reading.options.get(option) if reading and given is None else None
        label, tip = say(f"start.{option}"), say(f"start.{option}_tip")
        guess = (
            say("start.unchosen" if option in NEVER_GUESSED else "start.guess")
            if guessed is None
            else say("start.guessed", value=self._words(option, guessed))
        )
        if option in ("missing", "skip"):
            # What is typed replaces the guess, so the guess is there to be added to.
            typed = "" if given is None and not guessed else self._words(option, guessed or given)
            field = text_field(typed, partial(self._list, option), tip, guess)
            control = labelled(
                label, replace(field, attributes=field.attributes | {"aria-label": label}), tip
            )
        else:
            values = [*self._values(option), given]
            texts = {None: guess} | {x: self._words(option, x) for x in values if x is not None}
            control = select(texts, given, partial(self.on_option, option), tip, label)
        is_doubted = any(each.option == option and not each.slight for each in upload.doubts)
        return tag("span.fw-doubted" if is_doubted else "span", control)

    def _values(self, option: str) -> list[Any]:
        reading, values = self.upload.reading, list(NAMED.get(option, ()))
        values += [
            x for doubt in self.upload.doubts if doubt.option == option for x in doubt.values
        ]
        if option == "header":
            return [False, *range(1, HEADER_LINES + 1), *values]
        if reading and option == "row_labels":
            return [*values, *map(str, reading.table.columns[:PREVIEW_COLUMNS])]
        return [*reading.sheets] if reading and option == "sheet" else values

    def _list(self, option: str, text: str) -> None:
        """Semicolons separate spellings. Lines are numbers, or ranges such as 4-8."""
        if not text.strip():
            self.on_option(option, None)
        elif option == "skip":
            self.on_option(option, [] if text.strip() == self.say("start.none") else _lines(text))
        else:
            spellings = (each.strip() for each in text.split(";"))
            self.on_option(option, [x for x in spellings if x and x != self.say("start.none")])

    def _rows(self, frame: pd.DataFrame) -> Element:
        """With each column's kind over its name. The line at fault is among them, and marked."""
        say, table, faulty = self.say, Table(frame.iloc[:, :PREVIEW_COLUMNS]), self._faulty(frame)
        shown = np.arange(min(len(frame), PREVIEW_LINES))
        shown[-1] = max([shown[-1], *faulty])
        sheet = frame_sheet(table.frame.iloc[shown], say, ".15g")
        lines = printed(sheet, np.arange(len(shown)), say, PREVIEW_COLUMNS)
        heading, body = lines.children
        assert isinstance(heading, Element)
        assert isinstance(body, Element)
        kinds = (tag(f"td.fw-kind-{kind}", say(f"word.{kind}")) for kind in self._kinds(table))
        heading = tag("thead", heading.children, tag("tr.fw-kinds", tag("th"), kinds))
        rows = (
            tag("tr.fw-faulty", line.children) if at in faulty else line
            for at, line in zip(shown, body.children, strict=True)
            if isinstance(line, Element)
        )
        kind = "table.fw-table.fw-refused" if self._is_raw else "table.fw-table"
        return tag(kind, heading, tag("tbody", rows))

    @property
    def _is_raw(self) -> bool:
        return bool(self.upload.refusal) and not self.upload.is_stale

    def _faulty(self, frame: pd.DataFrame) -> list[int]:
        line = self.upload.faulty_line
        return np.flatnonzero(frame.index == line).tolist() if line else []

    def _kinds(self, table: Table) -> list[str]:
        """The cells of a refused file are still text, whose notation may be the doubt."""
        if not self._is_raw:
            return list(map(Reader(table).looks, table.columns))
        columns = (Column.of_text(table[name].astype(str).array) for name in table.columns)
        return ["numeric" if column.is_numeric else "categorical" for column in columns]
