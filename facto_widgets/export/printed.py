"""A table as a paper prints it: rounded and captioned, for a notebook, LaTeX or Word."""

import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from facto_widgets.analysis.result import Analysis
from facto_widgets.export.latex import latex
from facto_widgets.export.target import Target
from facto_widgets.export.word import word_file
from facto_widgets.figures.sheets.sheet import Column, header
from facto_widgets.text import DataError, Speaker
from facto_widgets.text.markup import Element, tag


@dataclass(frozen=True, eq=False, repr=False)
class Printed:
    analysis: Analysis
    say: Speaker
    caption: str
    stubs: list[str]
    """The headings of the labels."""
    labels: list[tuple[str, ...]]
    columns: list[Column]
    active: list[bool] | None = None
    note: str = ""

    @property
    def frame(self) -> pd.DataFrame:
        """The same figures, as rounded numbers."""
        values = {k: _rounded(column) for k, column in enumerate(self.columns)}
        levels = [[label[k] for label in self.labels] for k in range(len(self.stubs))]
        index = pd.MultiIndex.from_arrays(levels, names=self.stubs)
        frame = pd.DataFrame(values, index if index.nlevels > 1 else index.get_level_values(0))
        titles = [(column.family, column.title) for column in self.columns]
        if any(family for family, _ in titles):
            return frame.set_axis(pd.MultiIndex.from_tuples(titles), axis=1)
        return frame.set_axis([title for _, title in titles], axis=1)

    def _table(self) -> Element:
        heading = header(
            self.columns,
            lambda _, column: tag("th" if column.spec else "th.fw-text", column.title),
            [tag("th.fw-text", stub) for stub in self.stubs],
        )
        return tag("table.fw-table", heading, tag("tbody", map(self._row, range(len(self.labels)))))

    def _row(self, line: int) -> Element:
        """A label that only repeats the one above is left out."""
        label, before = self.labels[line], self.labels[line - 1] if line else ()
        texts = [
            x if label[: k + 1] != before[: k + 1] or k + 1 == len(label) else ""
            for k, x in enumerate(label)
        ]
        kinds = ".fw-block" if line and len(label) > 2 and texts[0] else ""
        kinds += "" if self.active is None or self.active[line] else ".fw-supplementary"
        cells = (
            tag("td", self.say.figure(x.values[line], x.spec)) if x.spec else x.cell(line, self.say)
            for x in self.columns
        )
        return tag(
            f"tr{kinds}", (tag("th.fw-text", x, style="text-align:left") for x in texts), cells
        )

    def markup(self, number: int | None = None) -> Element:
        caption = (
            self.say("table.numbered", number=number, caption=self.caption)
            if number
            else self.caption
        )
        note = tag("p.fw-quiet", self.note) if self.note else None
        return tag("div.fw-sheet", tag("p.fw-caption", tag("strong", caption)), self._table(), note)

    def to_latex(self, label: str | None = None) -> str:
        """A float with booktabs' rules, or a longtable if it has many lines."""
        if label is not None and not re.fullmatch(r"[\w:.-]+", str(label), re.ASCII):
            raise DataError("table.bad_label", label=repr(label))
        return latex(self._table(), self.caption, self.note, label)

    def to_word(self, path: "str | PathLike[str]") -> Path:
        target = Target(path, (".docx",), self.analysis)
        target.write(word_file(self.markup(), self.say.language, self.caption))
        return target.path

    def _repr_html_(self) -> str:
        return self.markup()._repr_html_()

    def __repr__(self) -> str:
        return repr(self.markup())


def _rounded(column: Column) -> np.ndarray:
    if column.spec is None:
        return np.asarray(column.values)
    spec = ".3g" if column.spec == "p" else column.spec.replace(",", "").replace("%", "f")
    return np.array([float(format(value, spec)) for value in column.values])
