"""A sortable, searchable table that sends only the page on screen."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Ints
from facto_widgets.export.clipboard import tab_separated
from facto_widgets.figures.sheets.sheet import Column, Sheet, header
from facto_widgets.session.edits import showing
from facto_widgets.session.store import Store
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.panel import Copied
from facto_widgets.widgets.parts.controls import checkbox, icon, row, search_field
from facto_widgets.widgets.parts.part import Part

LINES = 15
COLUMNS = 24
LABELS = -1
"""The column of labels, as a sort key."""


class Pager(Part):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.search, self.only_selected = "", False
        self.sort: tuple[int, bool] | None = None
        self.first_line = self.first_column = 0

    def _copy(self, _: object) -> Copied:
        """From the store's memory: a handler that held the sheet would outlive its analysis."""
        (sheet, *_inputs), lines = self.store.memory[self, "lines"]
        assert isinstance(sheet, Sheet)
        return Copied(tab_separated(sheet, lines, self.say))

    def render(
        self,
        sheet: Sheet,
        *controls: Content,
        action: Callable[[int], Content] | None = None,
        searchable: bool = True,
    ) -> Element:
        """`action` gives what stands before a line's label, from its position in the cloud."""
        say = self.say
        chosen = (
            self.look.chosen(self.analysis, sheet.cloud) if sheet.cloud else np.empty(0, np.intp)
        )
        filtered = chosen if self.only_selected and len(chosen) else None
        lines = self.remember(
            "lines", partial(self._lines, sheet, filtered), sheet, self.search, self.sort, filtered
        )
        self.first_line = min(self.first_line, max(len(lines) - 1, 0) // LINES * LINES)
        self.first_column = min(self.first_column, max(sheet.width - 1, 0) // COLUMNS * COLUMNS)
        page = lines[self.first_line : self.first_line + LINES]
        columns = [
            sheet.column(k)
            for k in range(self.first_column, min(self.first_column + COLUMNS, sheet.width))
        ]
        positions = page if sheet.positions is None else sheet.positions[page]
        body = (
            tag(
                "tr"
                + (".fw-selected" if selected else "")
                + ("" if sheet.active is None or sheet.active[line] else ".fw-supplementary"),
                tag("td.fw-action", action(position)) if action else None,
                self._label(sheet, line, position),
                (column.cell(line, say) for column in columns),
            )
            for line, position, selected in zip(
                page.tolist(), positions.tolist(), np.isin(positions, chosen).tolist(), strict=True
            )
        )
        names = self._title(LABELS - self.first_column, Column(say("ui.name"), None, None))
        corner = [tag("th"), names] if action else [names]
        return tag(
            "div.fw-pager",
            row(
                controls,
                search_field(self.search, self._find, say("ui.search")) if searchable else None,
                checkbox(
                    say("ui.only_selected"),
                    self.only_selected,
                    self.setting("only_selected"),
                    say("ui.only_selected_tip"),
                )
                if len(chosen)
                else None,
                self._turner("first_line", LINES, len(lines), "ui.lines"),
                self._turner("first_column", COLUMNS, sheet.width, "ui.columns"),
                icon("copy", say("table.copy_tip"), self._copy),
            ),
            tag(
                "div.fw-scroll",
                tag("table.fw-table", header(columns, self._title, corner), tag("tbody", body)),
            ),
            tag("p.fw-quiet", sheet.caption) if sheet.caption else None,
        )

    def _find(self, text: str) -> None:
        self.search, self.first_line = text, 0

    def _lines(self, sheet: Sheet, chosen: Ints | None) -> Ints:
        lines: Ints = np.arange(len(sheet.index))
        if chosen is not None:
            lines = lines[np.isin(lines if sheet.positions is None else sheet.positions, chosen)]
        if self.search.strip():
            lines = lines[list(self.positions_matching(sheet.index[lines].tolist(), self.search))]
        if self.sort is None or self.sort[0] >= sheet.width:
            return lines
        key, descending = self.sort
        values = pd.Series(
            sheet.index.to_flat_index() if key == LABELS else sheet.column(key).values
        ).iloc[lines]
        values = values.set_axis(lines)
        if values.dtype == object:
            values = values.map(self.say.label, na_action="ignore")
        return values.sort_values(ascending=not descending, kind="stable").index.to_numpy()

    def _title(self, position: int, column: Column) -> Element:
        key = self.first_column + position
        descending = self.sort[1] if self.sort and self.sort[0] == key else None

        def sort(_: object) -> None:
            first = column.spec is not None
            self.sort = (
                (key, first)
                if descending is None
                else (key, not first)
                if descending == first
                else None
            )
            self.first_line = 0

        order = {None: None, True: "descending", False: "ascending"}[descending]
        tip = "\n".join(filter(None, [column.tip, self.say("ui.sort_tip")]))
        return tag(
            "th" if column.spec else "th.fw-text",
            tag("button", column.title, on_click=sort, title=tip),
            aria_sort=order,
        )

    def _label(self, sheet: Sheet, line: int, position: int) -> Element:
        text, cloud = self.say.label(sheet.index[line]), sheet.cloud
        if cloud is None or position < 0:
            return tag("th", text)
        size = len(self.analysis.cloud(cloud))

        def pick(event: dict[str, bool]) -> None:
            if len(self.analysis.cloud(cloud)) == size:
                self.do(showing.select, {cloud: np.array([position])}, event["add"])(None)

        return tag("th", tag("button", text, on_click=pick, title=self.say("ui.select_tip")))

    def _turner(self, name: str, step: int, total: int, key: str) -> Content:
        first, say = getattr(self, name), self.say
        if total <= step:
            return None

        def turn(by: int, _: object) -> None:
            setattr(self, name, max(getattr(self, name) + by, 0))

        return tag(
            "span.fw-turner",
            icon("previous", say("ui.previous_tip"), partial(turn, -step), first > 0),
            say(key, first=first + 1, last=min(first + step, total), total=total),
            icon("next", say("ui.next_tip"), partial(turn, step), first + step < total),
        )
