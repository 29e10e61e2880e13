"""What `fw.explore()` shows: the examples, and an upload with a preview of how it was read."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets
import numpy as np
from IPython.display import display

from facto_widgets.analysis.source import File
from facto_widgets.datasets.examples import EXAMPLES
from facto_widgets.figures.sheets.sheet import frame_sheet, printed
from facto_widgets.session.edits.keywords import setting_names
from facto_widgets.session.host import Host
from facto_widgets.session.opening import source_of
from facto_widgets.session.saved.archive import is_saved
from facto_widgets.tables.read import FileReading, inspect_file
from facto_widgets.text import LANGUAGES, DataError, Speaker
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.cells import InCell, made_here
from facto_widgets.widgets.explorer import Explorer
from facto_widgets.widgets.panel import Panel
from facto_widgets.widgets.parts.controls import button, row, select
from facto_widgets.widgets.saved_picture import SavedPicture
from facto_widgets.widgets.traits import RESULTS

UPLOAD_LIMIT = 100_000_000
PREVIEW_LINES = 6
OVERRIDES: dict[str, dict[Any, str]] = {
    "separator": {
        ";": "file.semicolons",
        ",": "file.commas",
        "\t": "file.tabs",
        " ": "file.spaces",
    },
    "decimal": {".": "start.point", ",": "start.comma"},
    "row_labels": {True: "start.first_column", False: "start.none"},
}


class Launcher(InCell, ipywidgets.Box):
    """Once a table is chosen, `explorer` is its explorer and `data` the table."""

    def __init__(self, open_explorer: Callable[..., Explorer], language: str) -> None:
        self.explorer: Explorer | None = None
        self.data: Any = None
        self._open_explorer, self._say, self._host = open_explorer, Speaker(language), Host()
        self._file: dict[str, Any] | None = None
        self._overrides: dict[str, Any] = {}
        self._reading: FileReading | None = None
        self._choosing = True
        self._saved_picture = SavedPicture()
        self._panel = Panel(self._host, self._render, "launcher")
        super().__init__([self._panel], _dom_classes=["fw-start"])
        self._cell = made_here(self)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in (*setting_names(), *RESULTS):
            raise DataError("start.not_the_explorer", name=name)
        super().__setattr__(name, value)

    def _render(self) -> Element:
        say, refusal = self._say, self._host.refusal
        if not self._choosing:
            return row(
                button(
                    say("start.another"),
                    lambda _: setattr(self, "_choosing", True),
                    say("start.another_tip"),
                )
            )
        examples = (
            tag(
                "button.fw-example",
                tag("strong", say(f"start.{name}")),
                say(f"start.{name}_tip"),
                on_click=lambda _, make=make: self._open(make()),
            )
            for name, make in EXAMPLES.items()
        )
        upload = tag(
            "input",
            type="file",
            accept=".csv,.tsv,.txt,.dat,.xlsx,.facto",
            on_upload=self._receive,
            data_limit=UPLOAD_LIMIT,
        )
        languages = select(
            {code: code.upper() for code in LANGUAGES},
            say.language,
            self._speak,
            say("ui.language_tip"),
        )
        return tag(
            "div",
            row(tag("h4.fw-grow", say("start.own")), languages),
            row(
                tag("label.fw-button.fw-upload", say("start.upload"), upload),
                tag("span.fw-quiet", say("start.formats")),
            ),
            tag("p.fw-refusal", say.label(refusal), role="alert") if refusal else None,
            self._preview() if self._file else None,
            tag("h4", say("start.examples")),
            tag("div.fw-examples", examples),
        )

    def _speak(self, language: str) -> None:
        with self._host.batch():
            self._say = Speaker(language)

    def _preview(self) -> Content:
        say, reading = self._say, self._reading
        offered = {
            name: {value: say(key) for value, key in texts.items()}
            for name, texts in OVERRIDES.items()
        }
        offered["thousands"] = {".": say("start.point"), ",": say("start.comma")}
        offered["header"] = {False: say("start.none")} | {
            line: say("start.line", line=line) for line in range(1, 11)
        }
        if reading and reading.sheets:
            offered = {"sheet": {name: name for name in reading.sheets}} | offered
        controls = row(
            select(
                {None: say("start.guess")} | texts,
                self._overrides.get(name),
                partial(self._override, name),
                say("start.override_tip"),
                say(f"start.{name}"),
            )
            for name, texts in offered.items()
        )
        if not reading or not self._file:
            return controls
        table, name = reading.table, self._file["name"]
        given = {option: x for option, x in self._overrides.items() if x is not None}
        size = say("word.size", rows=len(table), columns=table.shape[1])
        lines = np.arange(min(len(table), PREVIEW_LINES))
        return tag(
            "section.fw-card",
            tag(
                "header",
                tag("strong", name),
                tag("span.fw-quiet", size),
                button(
                    say("start.go"),
                    lambda _: self._open(source_of(reading, File(name, given))),
                    say("start.go_tip"),
                ),
            ),
            controls,
            tag(
                "div.fw-scroll",
                printed(frame_sheet(table, say, ".10g"), lines, say, most_columns=30),
            ),
            tag("p.fw-quiet", " ".join(map(say.label, reading.notes))),
        )

    def _receive(self, file: dict[str, Any]) -> None:
        self._file, self._reading, self._overrides = None, None, {}
        if file["size"] > UPLOAD_LIMIT:
            raise DataError("file.too_large", limit=UPLOAD_LIMIT / 1e6)
        if is_saved(file["content"]):
            self._open(file["content"])
        else:
            self._file = file
            self._override("header", None)

    def _override(self, name: str, value: Any) -> None:
        self._overrides[name], self._reading = value, None
        if self._file:
            self._reading = inspect_file(self._file["content"], **self._overrides)

    def _open(self, data: Any) -> None:
        """A saved exploration has its own language."""
        language = None if isinstance(data, bytes) else self._say.language
        explorer, previous = self._open_explorer(data, language=language), self.explorer
        self._say = Speaker(explorer.language)
        explorer.store.resumption.cell = self._cell
        explorer.saved_picture = explorer.saved_picture and self._saved_picture
        explorer.observe(lambda change: self._speak(change["new"]), "language")
        self.explorer, self.data, self._choosing = (
            explorer,
            explorer.store.state.recipe.source.frames,
            False,
        )
        self.children: Any = [self._panel, explorer]
        if previous:
            previous.close()

    def close(self) -> None:
        if self.comm is not None:
            for widget in [*self.children, self.layout]:
                widget.close()
        super().close()

    def _ipython_display_(self) -> None:
        display(self._repr_mimebundle_(), raw=True)
        self._saved_picture.show()

    def __repr__(self) -> str:
        return "<Launcher>"
