"""What an axis means: what lies at its two ends, said in one sentence."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from facto_widgets.analysis.codings import Categories, Coding, Counts, Numbers
from facto_widgets.analysis.points import CodedColumns
from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats, Ints, largest
from facto_widgets.interpret.reading import thresholds as rule
from facto_widgets.interpret.reading.finding import Finding, called, found, spoken
from facto_widgets.text import Message

TRAITS: dict[str, type[Coding]] = {
    "variables": Numbers,
    "categories": Categories,
    "columns": Counts,
}


def ends(analysis: Analysis, name: str, s: int, strengths: Floats, count: int) -> list[Ints]:
    """The strongest points on the positive side, then on the negative. 0 is not worth naming."""
    signs = np.sign(analysis.cloud(name).positions[:, s])
    return [largest(strengths * (signs == sign), count, at_least=1e-9) for sign in (1, -1)]


def _strengths(analysis: Analysis, name: str, s: int) -> Floats:
    """The contributions of the points worth naming, and 0 for the others."""
    cloud = analysis.cloud(name)
    shares = np.nan_to_num(cloud.contributions_on([s])[:, 0])
    if cloud.is_used.sum() > cloud.is_active.sum():  # measures behind distances contribute nothing
        cosines = np.abs(analysis.variables.cosines[:, s])
        return np.asarray(cosines * (cosines >= rule.CORRELATED) * cloud.is_used)
    if shares.sum() < rule.CLOUD_SHARE:
        return 0 * shares
    telling = shares >= min(shares.sum() / cloud.is_active.sum(), shares.max() / 2) - 1e-9
    if name == "variables":
        cosines = np.abs(analysis.variables.cosines[:, s])
        telling &= cosines >= min(rule.CORRELATED, cosines[cloud.is_active].max() * 0.8)
    if name == "rows":  # each side has one to show for it
        telling[np.concatenate(ends(analysis, name, s, shares, 1))] = True
    if name == "categories" and (telling & ~analysis.categories.is_tiny).any():
        telling &= ~analysis.categories.is_tiny
    return np.asarray(shares * telling)


def names_rows(analysis: Analysis) -> bool:
    """Whether a reader would know the rows by name, as nobody knows a respondent's number."""
    if analysis.explanatory:  # their fitted values made the axes
        return False
    count = np.count_nonzero(analysis.rows.weights)
    return bool(
        count <= (rule.NUMBERED_ROWS if analysis.rows.is_numbered else rule.NAMED_ROWS)
        or not any(analysis.cloud(name).is_active.any() for name in ("variables", "categories"))
    )


@dataclass(frozen=True)
class Poles:
    analysis: Analysis
    s: int
    points: dict[str, list[Ints]]
    """By cloud, those on the positive side and those on the negative."""

    @classmethod
    def of(cls, analysis: Analysis, s: int, count: int = rule.MOST_NAMED) -> "Poles":
        names = [*TRAITS, "rows"] if names_rows(analysis) else TRAITS
        counts = dict.fromkeys(TRAITS, count) | {"rows": min(count, rule.MOST_NAMED_ROWS)}
        points = {x: ends(analysis, x, s, _strengths(analysis, x, s), counts[x]) for x in names}
        return cls(analysis, s, points)

    def traits(self, side: int) -> list[Message]:
        """What the rows on one side have, or else lack of what marks the other."""
        for at, way in ((side, "more"), (1 - side, "less")):
            named = {x: spoken(self.analysis.cloud(x), self.points[x][at]) for x in TRAITS}
            if phrases := [
                Message(f"reading.{way}_{x}", names=named[x]) for x in TRAITS if named[x]
            ]:
                return phrases
        return []

    def briefly(self, side: int) -> list[Message]:
        """Categories speak for themselves."""
        phrases = {x: spoken(self.analysis.cloud(x), self.points[x][side]) for x in TRAITS}
        answers = phrases.pop("categories")
        return [*(Message(f"reading.more_{x}", names=y) for x, y in phrases.items() if y), *answers]

    def has_traits(self, side: int) -> bool:
        return any(len(self.points[name][side]) for name in TRAITS)

    def rows(self, side: int) -> list[object]:
        return (
            called(self.analysis.rows, self.points["rows"][side]) if "rows" in self.points else []
        )

    @property
    def is_size_effect(self) -> bool:
        cloud = self.analysis.variables
        active = cloud.cosines[cloud.is_active, self.s]
        one_way = abs(np.sign(active).sum()) == len(active) >= rule.SIZE_VARIABLES
        shares = np.nan_to_num(cloud.contributions_on([self.s]))
        is_shared = shares.max(initial=0) < rule.SOLE_SHARE and shares.sum() > 100 - rule.SOLE_SHARE
        is_shared &= np.sort(shares, axis=None)[-2:].sum() < 100 - rule.CLOUD_SHARE
        if not (one_way and is_shared and np.median(np.abs(active)) >= rule.CORRELATED):
            return False
        if np.abs(active).min() < rule.TAKES_PART:
            return False
        # Variables may share a side of this axis, and part on another.
        some = cloud.cosines[cloud.is_active][:: len(active) // 200 + 1]
        return bool(np.mean(some @ some.T < rule.UNRELATED) <= rule.UNRELATED_PAIRS)

    def rows_have_traits(self) -> bool:
        """Whether each named row has all that is said of its side: it may be there for others."""
        for side, rows in enumerate(self.points.get("rows", ())):
            at, sign = (side, 1) if self.has_traits(side) else (1 - side, -1)
            if any((sign * self._departures(name, at, rows) <= 0).any() for name in TRAITS):
                return False
        return True

    def _departures(self, name: str, side: int, rows: Ints) -> Floats:
        """Of these rows from the mean, in this cloud's traits on one side."""
        if not len(traits := self.points[name][side]):
            return np.empty(0)
        coded = CodedColumns.of(self.analysis.solution, TRAITS[name])
        places = [coded.labels.index(x) for x in self.analysis.cloud(name).labels_at(traits)]
        return np.array([coded.of_row(row)[places] for row in rows])

    def sentences(self) -> list[Message]:
        if self.is_size_effect or self.rows_have_traits():
            return [self._sentence()]
        high, low = self.rows(0), self.rows(1)
        unnamed = replace(self, points={name: self.points[name] for name in TRAITS})
        named = "both" if high and low else "high" if high else "low"
        return [unnamed._sentence(), Message(f"reading.furthest_{named}", high=high, low=low)]

    def _sentence(self) -> Message:
        high, low = self.rows(0), self.rows(1)
        if self.is_size_effect:
            cloud = self.analysis.variables
            if cloud.cosines[cloud.is_active, self.s][0] < 0:
                high, low = low, high
            key = "reading.size_effect_rows" if high and low else "reading.size_effect"
            return Message(key, count=int(cloud.is_active.sum()), high=high, low=low)
        if not (self.has_traits(0) or self.has_traits(1)):
            key = "reading.rows_opposed" if high and low else "reading.rows_apart"
            return Message(key, high=high or low, low=low)
        first = 0 if self.has_traits(0) else 1
        own, others = self.rows(first), self.rows(1 - first)
        shape = "opposed" if self.has_traits(1 - first) else "one_side"
        named = "both" if own and others else "first" if own else "second" if others else "neither"
        return Message(
            f"reading.{shape}_{named}",
            first=self.traits(first),
            second=self.traits(1 - first),
            high=own,
            low=others,
        )


def sense(analysis: Analysis, s: int) -> Iterator[Finding]:
    poles = Poles.of(analysis, s)
    named = {name: np.concatenate(sides) for name, sides in poles.points.items()}
    if not (clouds := [name for name in named if len(named[name])]):
        return
    main = max(clouds, key=lambda x: (x != "rows", _strengths(analysis, x, s).sum()))
    kind, positions = "opposition" if all(map(len, poles.points[main])) else "pole", named[main]
    if poles.is_size_effect:
        kind, main, positions = (
            "size_effect",
            "variables",
            np.flatnonzero(analysis.variables.is_active),
        )
    yield found(kind, s, *poles.sentences(), cloud=main, positions=positions, named=named)
