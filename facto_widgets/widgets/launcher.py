"""What `fw.explore()` shows: the examples, and an upload with a preview of how it was read."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets
from IPython.display import display

from facto_widgets.analysis.source import File
from facto_widgets.datasets.examples import EXAMPLES
from facto_widgets.session.edits.keywords import setting_names
from facto_widgets.session.host import Host
from facto_widgets.session.opening import source_of
from facto_widgets.session.saved.archive import is_saved
from facto_widgets.session.upload import Upload
from facto_widgets.tables.limits import IN_BROWSER
from facto_widgets.tables.read.source import MAX_FILE_BYTES
from facto_widgets.text import LANGUAGES, DataError, Speaker
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.cells import InCell, made_here
from facto_widgets.widgets.explorer import Explorer
from facto_widgets.widgets.panel import Panel
from facto_widgets.widgets.parts.controls import button, row, select
from facto_widgets.widgets.parts.preview import Preview
from facto_widgets.widgets.saved_picture import SavedPicture
from facto_widgets.widgets.traits import RESULTS

UPLOAD_LIMIT = min(100_000_000, MAX_FILE_BYTES)


class Launcher(InCell, ipywidgets.Box):
    """Once a table is chosen, `explorer` is its explorer and `data` the table."""

    def __init__(self, open_explorer: Callable[..., Explorer], language: str) -> None:
        self.explorer: Explorer | None = None
        self.data: Any = None
        self._open_explorer, self._say = open_explorer, Speaker(language)
        self._host = Host("at_start")
        self._upload: Upload | None = None
        self._last_good: Upload | None = None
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
            on_upload=self._receive,
            data_limit=UPLOAD_LIMIT,
        )
        paste = tag(
            "input.fw-paste",
            type="text",
            value="",
            placeholder=say("start.paste"),
            aria_label=say("start.paste"),
            title=say("start.paste_tip"),
            on_upload=self._receive,
            data_limit=UPLOAD_LIMIT,
            data_pasted=say("start.pasted"),
        )
        languages = select(
            {code: code.upper() for code in LANGUAGES},
            say.language,
            self._speak,
            say("ui.language_tip"),
        )
        back = button(
            say("start.back"), lambda _: setattr(self, "_choosing", False), say("start.back_tip")
        )
        return tag(
            "div",
            row(tag("h4.fw-grow", say("start.own")), back if self.explorer else None, languages),
            row(
                tag("label.fw-button.fw-upload", say("start.upload"), upload),
                paste,
            ),
            tag("p.fw-quiet", say("start.formats_in_browser" if IN_BROWSER else "start.formats")),
            tag("p.fw-refusal", say.label(refusal), role="alert") if refusal else None,
            self._previews(),
            tag("h4", say("start.examples")),
            tag("div.fw-examples", examples),
        )

    def _speak(self, language: str) -> None:
        with self._host.batch():
            self._say = Speaker(language)

    def _previews(self) -> list[Content]:
        """The file at hand and, if that is refused, the last other one that could be read."""
        upload, good = self._upload, self._last_good
        shown = [upload] if upload else []
        if upload and good and good.content is not upload.content:
            shown.append(good)
        return [
            Preview(
                each, self._say, partial(self._set, each), partial(self._explore, each)
            ).render()
            for each in shown
        ]

    def _receive(self, file: dict[str, Any]) -> None:
        if file["size"] > UPLOAD_LIMIT:
            raise DataError("file.too_large", limit=UPLOAD_LIMIT / 1e6)
        if is_saved(file["content"]):
            self._open(file["content"])
        else:
            self._show(
                Upload.of(file["content"], File(file["name"], pasted=file.get("pasted", False)))
            )

    def _set(self, upload: Upload, option: str, value: Any) -> None:
        self._show(self._latest(upload).with_option(option, value))

    def _latest(self, upload: Upload) -> Upload:
        """A second choice may be made before the first is drawn."""
        return self._upload if self._upload and self._upload.content is upload.content else upload

    def _show(self, upload: Upload) -> None:
        self._upload = upload
        if not upload.refusal:
            self._last_good = upload

    def _explore(self, upload: Upload, _: object) -> None:
        upload = self._latest(upload)
        if upload.reading and not upload.refusal:
            self._open(source_of(upload.reading, upload.file))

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
