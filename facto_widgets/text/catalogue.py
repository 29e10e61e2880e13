"""Whole sentences with named places, in English and in French.

The key ``"error.constant"`` is the entry ``constant`` of ``error.toml``. A place is written:

- ``{name}``: a label, a number, another message, or a list of these;
- ``{name:q}``: the same, in the language's quotation marks;
- ``{name:.2f}``, ``{name:.1%}``: a number, with the language's signs (``%`` does not multiply);
- ``{name:row|rows}``: the singular or the plural, for a count or a list.
"""

import difflib
import string
import tomllib
from collections.abc import Collection, Iterable, Mapping
from functools import cache, partial
from importlib.resources import files
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

LANGUAGES = ("en", "fr")
MISSING = "(missing)"
"""The category that holds a variable's gaps."""
NONE = "(none)"
"""That of the rows which hold none of a variable's indicators."""
_TRANSLATED = {MISSING: "word.missing", NONE: "word.none_of_them"}

LONGEST_LIST = 8
_NUMBER_SIGNS = {
    "en": str.maketrans({"-": "−"}),
    "fr": str.maketrans({"-": "−", ".": ",", ",": "\u202f", "%": "\u202f%"}),
}


@cache
def entries(topic: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / f"{topic}.toml").read_text("utf-8"))


@cache
def _template(key: str, language: str) -> str:
    topic, name = key.split(".")
    text = entries(topic)[name][language]
    if language == "fr":
        for sign in ":;?!»%":
            text = text.replace(f" {sign}", f"\u00a0{sign}")
    return text.replace("« ", "«\u00a0")


class Speaker(string.Formatter):
    """Writes sentences, labels and numbers in one language."""

    def __init__(self, language: str = "en", stand_ins: Mapping[str, str] | None = None) -> None:
        """`stand_ins` are the texts to write in place of some labels."""
        check_choice("language", language, LANGUAGES)
        self.language, self.stand_ins = language, stand_ins or {}

    def __call__(self, key: str, /, **places: Any) -> str:
        template = _template(key, self.language)
        return self.vformat(template, (), places) if places else template

    def number(self, value: float, spec: str = ".2f") -> str:
        if value != value:
            return ""
        sign, digits = "+" if spec.startswith("+") else "", spec.lstrip("+").replace("%", "f")
        text = format(float(value), f"{sign}z{digits}") + ("%" if spec.endswith("%") else "")
        return text.translate(_NUMBER_SIGNS[self.language])

    def share(self, percent: float) -> str:
        """With one decimal, or as many as keep it from reading 0."""
        decimals = next((k for k in (1, 2, 3, 4) if round(percent, k)), 1)
        return self.number(percent, f".{decimals}%")

    def figure(self, value: float, spec: str) -> str:
        """A number or, if `spec` is "p", a probability, which is never written 0."""
        if spec != "p":
            return self.number(value, spec)
        return f"<\u00a0{self.number(0.001, '.3f')}" if value < 0.001 else self.number(value, ".3f")

    def p_text(self, p_value: float) -> str:
        return self("ui.p_tiny") if p_value < 0.001 else self("ui.p_value", p=p_value)

    @property
    def decimal_mark(self) -> str:
        return self.number(0.5)[1]

    def label(self, value: Any) -> str:
        """A row, column or category as it is displayed."""
        if isinstance(value, Message):
            return self(value.key, **value.places)
        if isinstance(value, tuple):
            return " · ".join(self.label(part) for part in value)
        if isinstance(value, bool | np.bool_):
            return self("word.true" if value else "word.false")
        if not isinstance(value, str):
            return str(value)
        if value in _TRANSLATED:
            return self(_TRANSLATED[value])
        return self.stand_ins.get(value) or str(value)

    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" in format_spec:
            count = len(value) if isinstance(value, list) else value
            singular = round(count, 1) < 2 if self.language == "fr" else count == 1
            return format_spec.split("|")[0 if singular else 1]
        if isinstance(value, list):
            return self._enumerate(value, format_spec)
        if format_spec == "q":
            return self("word.quoted", text=self.label(value))
        if format_spec:
            return self.number(value, format_spec)
        if isinstance(value, Real) and not isinstance(value, Integral):
            return self.number(float(value), ".6g")
        return self.label(value)

    def _enumerate(self, values: list[Any], spec: str) -> str:
        shown = values if len(values) <= LONGEST_LIST else values[: LONGEST_LIST - 1]
        parts = [self.format_field(value, spec) for value in shown]
        if len(shown) < len(values):
            parts.append(self("word.others", count=len(values) - len(shown)))
        if len(parts) < 2:
            return "".join(parts)
        return self("word.list", first=", ".join(parts[:-1]), last=parts[-1])


class Message(str):
    """An English sentence that can also be had in French: ``message.text("fr")``."""

    key: str
    places: dict[str, Any]

    def __new__(cls, key: str, /, **places: Any) -> Self:
        message = super().__new__(cls, Speaker()(key, **places))
        message.key, message.places = key, places
        return message

    def text(self, language: str) -> str:
        return Speaker(language).label(self)

    def said(self, where: str) -> "Message":
        """Its wording for a screen, which names controls where its own names keywords."""
        topic, name = self.key.split(".")
        is_reworded = f"{name}_{where}" in entries(topic)
        return Message(f"{self.key}_{where}", **self.places) if is_reworded else self

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Message, self.key, **self.places), ()


class DataError(ValueError):
    """Input that cannot be analysed. It names the column, row or cell at fault, and the remedy."""

    def __init__(self, key: str, /, **places: Any) -> None:
        self.message = Message(key, **places)
        super().__init__(str(self.message))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(DataError, self.message.key, **self.message.places), ()


def nearest(name: Any, known: Iterable[Any]) -> Message | str:
    """A sentence that offers the known name closest to a misspelt one."""
    spellings = {str(each).casefold(): each for each in known}
    close = difflib.get_close_matches(str(name).casefold(), spellings, n=1, cutoff=0.5)
    if close:
        return Message("error.did_you_mean", name=repr(spellings[close[0]]))
    return Message("error.choose_among", names=list(spellings.values())) if spellings else ""


def check_choice(option: str, value: Any, choices: Collection[Any]) -> None:
    if value not in list(choices):
        listed = [repr(choice) for choice in choices]
        raise DataError("error.unknown_choice", option=option, value=repr(value), choices=listed)
