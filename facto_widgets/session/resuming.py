"""What the browser keeps of an exploration, and the offer to take it up again."""

import json
import zlib
from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np

from facto_widgets.session.origin import source_key
from facto_widgets.session.saved.archive import VERSION
from facto_widgets.session.saved.exploration import choices_of, state_from
from facto_widgets.session.saved.masking import Mask
from facto_widgets.session.saved.values import decode, encode, refusing, require
from facto_widgets.session.state import Settings, State
from facto_widgets.text import DataError, Message

LONGEST_TEXT = 400_000
MOST_POSITIONS = 10_000_000


@dataclass(frozen=True)
class Kept:
    """Settings as text. The tab and the language are no reason to keep or to offer them."""

    choices: str
    given: dict[str, Any] = field(compare=False)
    """By digest, the values that the cell must give again. The browser has only the digests."""


class Resumption:
    """Only a click replaces what was kept: code runs again by itself, and clicks do not."""

    def __init__(self, opening: Settings) -> None:
        self.cell: str | None = None
        """What tells this explorer from the notebook's others, if the host names its cells."""
        self._opening = opening
        self._unclicked: Settings | None = None
        self._recalled: str | None = None
        self._earlier: tuple[Kept, str] | None = None
        self._known: dict[Settings, Kept | None] = {}

    @cached_property
    def _mask(self) -> Mask:
        return Mask(self._opening.recipe.source)

    @cached_property
    def _format(self) -> list[int]:
        return [VERSION, len(self._mask.labels)]

    def address(self) -> dict[str, str]:
        """Where the browser files the choices. This reads the whole table."""
        kept = self._kept(self._opening)
        opening = sha256(kept.choices.encode() if kept else b"").hexdigest()[:16]
        table = source_key(self._opening.recipe.source)
        return {"table": table, "cell": self.cell or opening, "opening": opening}

    def recall(self, text: Any) -> None:
        """Take what the browser had, which may be anything. After a reload, it is our own."""
        if self._recalled is not None:
            return
        self._recalled = ""
        with suppress(DataError), refusing():
            require(len(text) <= LONGEST_TEXT)
            entry = json.loads(text)
            require(entry["format"] == self._format)
            kept = Kept(_compact(entry["choices"]), dict.fromkeys(entry["given"]))
            self._recalled, self._earlier = text, (kept, str(entry["tab"]))

    def note_click(self, before: Settings) -> None:
        self._unclicked = self._unclicked or before

    def text(self, settings: Settings) -> str | None:
        """What the browser should hold: nothing if it is empty, and what it has if it is None."""
        if self._recalled is None or self._unclicked is None:
            return None
        if not self._has_moved(settings):
            return self._recalled
        if not (kept := self._kept(settings)):
            return None
        head = _compact({"format": self._format, "tab": settings.tab, "given": list(kept.given)})
        text = f'{head[:-1]},"choices":{kept.choices}}}'
        return text if len(text) <= LONGEST_TEXT else None

    def is_offered(self, settings: Settings) -> bool:
        if not self._earlier or self._has_moved(settings):
            return False
        earlier = self._earlier[0]
        return (
            earlier != self._kept(settings) and earlier.given.keys() <= self._given(settings).keys()
        )

    def resumed(self, now: State) -> State:
        """In the language that the user is reading. A refusal withdraws the offer."""
        if not self._earlier:
            return now
        kept, tab = self._earlier
        try:
            with refusing():
                hidden = decode(json.loads(kept.choices), _unpacked)
                choices = self._mask.reveal(hidden, self._given(now.settings))
                choices["tab"], choices["look"]["language"] = tab, now.look.language
                choices["hidden_tabs"] = now.settings.hidden_tabs
                state = state_from(choices, now.recipe.source)
        except DataError as error:
            self._recalled, self._earlier = "", None
            raise DataError("saved.not_resumed") from error
        return replace(state, news=(Message("saved.resumed"),))

    def _given(self, settings: Settings) -> dict[str, Any]:
        both = filter(None, map(self._kept, (self._opening, settings)))
        return {digest: value for kept in both for digest, value in kept.given.items()}

    def _has_moved(self, settings: Settings) -> bool:
        return self._unclicked is not None and self._kept(self._unclicked) != self._kept(settings)

    def _kept(self, settings: Settings) -> Kept | None:
        """None if the choices hold an object that cannot be written."""
        if settings not in self._known:
            lasting = self._opening, self._unclicked
            self._known = {each: x for each, x in self._known.items() if each in lasting}
            self._known[settings] = None
            # Unnamed earlier classes only lend their colours, and would take most of the room.
            named = tuple(each for each in settings.known_classes if each.name)
            plain = replace(settings, tab="", known_classes=named).with_look(language="en")
            with suppress(DataError):
                choices = encode(self._mask.hide(choices_of(plain)), _packed)
                self._known[settings] = Kept(_compact(choices), self._mask.given)
        return self._known[settings]


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _packed(positions: np.ndarray) -> str:
    """The steps between positions are small, and deflate well once their bytes are apart."""
    steps = np.diff(positions, prepend=0).astype("<i4")
    return b64encode(zlib.compress(steps.view("u1").reshape(-1, 4).T.tobytes(), 1)).decode()


def _unpacked(text: str) -> np.ndarray:
    content = zlib.decompressobj().decompress(b64decode(text), 4 * MOST_POSITIONS)
    steps = np.frombuffer(content, "u1").reshape(4, -1).T.copy().view("<i4")
    return np.cumsum(steps, dtype=np.intp)
