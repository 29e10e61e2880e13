"""Codes and their labels become categories, or stay numbers."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.tables.keys import words
from facto_widgets.tables.kinds import holds_numbers
from facto_widgets.tables.pandas_versions import TEXT
from facto_widgets.tables.read.cells import tidy
from facto_widgets.tables.read.typed.stored import Variable

_NO_ANSWER = re.compile(
    r"(\d+ )?(n ?a|n ?r|dk|nsp|nspp|nrp|iap|missing|manquante?s?|unknown|inconnue?|skipped"
    r"|refus(e|ed|al)?|prefer not|(don t|dont|do not|does not|doesn t) (know|apply)"
    r"|no (answer|response|opinion)|not (applicable|asked|available|answered|stated|ascertained)"
    r"|inap(plicable)?|can t (choose|say)|ne (sai[st]|se prononce|veut|souhaite) pas"
    r"|(non|sans|pas de) (reponses?|objet|opinion|concerne|renseigne|declare)e?)\b.*"
)
_NINES = re.compile(r"9*9[6-9]|9{2,}[0-9]")
LONGEST_SCALE = 10
FAR = 1.5
"""How many times the highest value a code such as 999 must be, to be no value itself."""


@dataclass
class Labelling:
    """Makes the columns of one table, and keeps what there is to say of them."""

    missing: list[str] | None
    """Labels, codes or texts that are gaps too. With [], only the declared ones are."""
    declared: list[Any] = field(default_factory=list)
    """The variables where a declared missing code was found."""
    guessed: dict[Any, list[str]] = field(default_factory=dict)
    """The labels that were taken for gaps, by variable."""
    measures: list[Any] = field(default_factory=list)
    """The variables that stay numbers, though some of their values have a label."""
    codes: dict[Any, dict[str, float | None]] = field(default_factory=dict)
    """For the variables whose numbers became categories."""

    def column(self, variable: Variable) -> Any:
        values = _tidy(variable.values)
        if variable.labels or variable.missing or self.missing:
            values = self._coded(variable, values)
        return _narrow(values).array

    def _coded(self, variable: Variable, values: "pd.Series[Any]") -> "pd.Series[Any]":
        def is_declared(code: Any) -> bool:
            return any(low <= code <= high for low, high in variable.missing)

        found = values.dropna().unique().tolist()
        labels = {
            code: text
            for code, label in variable.labels.items()
            if (text := tidy(label)) not in ("", _spelt(code)) and not is_declared(code)
        }
        gaps = set(filter(is_declared, found))
        if gaps:
            self.declared.append(variable.name)
        if named := {x for gap in self.missing or () for x in (gap, gap.removesuffix(".0"))}:
            gaps |= {code for code in found if {labels.get(code), _spelt(code)} & named}
        codes = [code for code in found if code not in gaps]
        if labels and (not holds_numbers(values.dtype) or _are_categories(codes, labels)):
            return self._categories(variable, values, sorted(codes), labels)
        if self.missing != [] and (silent := _non_answers(codes, labels)):
            self.guessed[variable.name] = [labels[code] for code in silent]
            gaps.update(silent)
        if any(code in labels and code not in gaps for code in codes):
            self.measures.append(variable.name)
        return values.mask(values.isin(gaps)) if gaps else values

    def _categories(
        self, variable: Variable, values: "pd.Series[Any]", codes: list[Any], labels: dict[Any, str]
    ) -> "pd.Series[Any]":
        names = _names(codes, labels)
        if holds_numbers(values.dtype):
            self.codes[variable.name] = {
                name: None if _is_no_answer(code, labels) else code
                for name, code in zip(names, codes, strict=True)
            }
        positions = pd.Index(codes).get_indexer(pd.Index(values))
        return pd.Series(pd.Categorical.from_codes(positions, pd.Index(names), variable.ordered))


def _tidy(values: "pd.Series[Any]") -> "pd.Series[Any]":
    """These programs write a gap in text as an empty string."""
    if isinstance(dtype := values.dtype, pd.CategoricalDtype):
        levels = dtype.categories.tolist()
        if (names := [tidy(x) or None if isinstance(x, str) else x for x in levels]) == levels:
            return values
        codes, kept = pd.Index([*names, None], dtype=object).factorize()
        return pd.Series(
            pd.Categorical.from_codes(codes[values.cat.codes], pd.Index(list(kept)), dtype.ordered)
        )
    if values.dtype.kind == "O" and pd.api.types.infer_dtype(values) in ("string", "empty"):
        codes, found = values.factorize()
        texts = [*(tidy(text) or None for text in found), None]
        return pd.Series(pd.array(texts, TEXT).take(codes))
    return values


def _narrow(values: "pd.Series[Any]") -> "pd.Series[Any]":
    """Whole numbers are integers, as from a text file, and wide enough to be added up."""
    if not (isinstance(values.dtype, np.dtype) and values.dtype.kind in "if"):
        return values
    numbers = values.to_numpy()
    if numbers.dtype.kind == "i" or ((abs(numbers) < 2.0**53).all() and not (numbers % 1).any()):
        return values.astype(np.int64)
    return values.astype(float)


def _spelt(code: Any) -> str:
    return str(int(code) if isinstance(code, float) and code.is_integer() else code)


@lru_cache(maxsize=2**12)
def _says_no_answer(label: str) -> bool:
    return bool(_NO_ANSWER.fullmatch(words(label)))


def _is_no_answer(code: Any, labels: dict[Any, str]) -> bool:
    """By its words or as a 99, beyond the answers: "No opinion" may be the middle of a scale."""

    def looks_so(each: Any) -> bool:
        nines = each - 1 not in labels and _NINES.fullmatch(_spelt(each))
        return each in labels and (bool(nines) or _says_no_answer(labels[each]))

    if not looks_so(code):
        return False
    answers = [each for each in labels if not looks_so(each)]
    return not (answers and min(answers) < code < max(answers))


def _are_categories(codes: list[Any], labels: dict[Any, str]) -> bool:
    """A stray code leaves categories what they are. Labels at its ends leave a scale a number."""
    bare = sum(code not in labels for code in codes)
    if not bare:
        return bool(codes)
    silent = _non_answers(codes, labels)
    answers = sorted(
        c for c, label in labels.items() if not (c in silent or _says_no_answer(label))
    )
    if len(answers) > 1 and _are_anchors(answers, [c for c in codes if c not in labels]):
        return False
    return len(set(answers).intersection(codes)) >= bare


def _are_anchors(labelled: list[Any], bare: list[Any]) -> bool:
    apart = all(second - first > 1 for first, second in pairwise(labelled))
    short = labelled[-1] - labelled[0] <= LONGEST_SCALE
    return apart and short and labelled[0] < min(bare) and max(bare) < labelled[-1]


def _non_answers(codes: list[Any], labels: dict[Any, str]) -> list[Any]:
    """The labelled codes of a measure that are none of its values: "89 or older" is one."""
    bare = [code for code in codes if code not in labels]
    if not bare or not labels:
        return []
    lowest, highest = min(bare), max(bare)
    # On a scale from -3 to 3, the labelled end is next to the other values.
    return [
        code
        for code in sorted(labels.keys() & codes)
        if (_says_no_answer(labels[code]) and not (lowest < code < highest <= LONGEST_SCALE))
        or (code < 0 <= lowest and -code not in labels)
        or (code > FAR * highest and _NINES.fullmatch(_spelt(code)))
    ]


def _names(codes: list[Any], labels: dict[Any, str]) -> list[str]:
    """Two codes with one label stay two categories."""
    names = [labels.get(code, _spelt(code)) for code in codes]
    while shared := {name for name, count in Counter(names).items() if count > 1}:
        pairs = zip(names, codes, strict=True)
        names = [f"{name} ({_spelt(code)})" if name in shared else name for name, code in pairs]
    return names
