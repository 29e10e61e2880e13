"""Small charts made of markup, for the explorer's tabs and for reports."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.clouds import Cloud
from facto_widgets.engine.arrays import Floats, largest, ratio
from facto_widgets.figures.look import Look
from facto_widgets.figures.naming import short_label
from facto_widgets.interpret.characterize import Description
from facto_widgets.interpret.clustering import Clustering
from facto_widgets.interpret.traits import Trait, is_tested, telling
from facto_widgets.text import Speaker
from facto_widgets.text.markup import Content, Element, tag

TERMS_SHOWN = 12
PROFILE_SHOWN = 18
LONGEST_NAME = 44


def _name(label: Any, say: Speaker, longest: int = LONGEST_NAME) -> Element:
    """A whole question would take six lines."""
    return tag("th", short_label(label, say, longest), title=say.label(label))


def bar(start: float, end: float, span: tuple[float, float], kind: str) -> Element:
    """A bar between two values, on a track that covers `span`."""
    low, high = np.sort(np.clip(ratio([start - span[0], end - span[0]], span[1] - span[0]), 0, 1))
    return tag(f"span.fw-bar.fw-{kind}", style=f"left:{low:.1%};width:{high - low:.1%}")


def traits(
    description: Description, of: Any, say: Speaker, count: int, longest: int = LONGEST_NAME
) -> Element:
    """What most sets a class apart: its mean or share, as a bar above the overall one.

    Where nothing can be tested, these are the widest gaps, with no test value.
    """
    found, tested = telling(description, of, count), is_tested(description)
    if not found:
        return tag("p.fw-quiet", say("card.nothing_telling" if tested else "card.no_gap"))
    # Shares of counts may all be small.
    top = max((max(x.compared) for x in found if x.kind == "frequencies"), default=0)
    spec = share_spec(min((x.compared[1] for x in found if x.kind == "frequencies"), default=1))
    body = (
        tag(
            "tr",
            _name(trait.label, say, longest),
            tag("td", say.number(trait.score, "+.1f")) if tested else None,
            _trait_cells(trait, top, spec, say),
        )
        for trait in found
    )
    titles = (
        tag("span", say(f"term.{name}"), title=say(f"term.{name}_tip"))
        for name in (("v_test", "here", "overall") if tested else ("here", "overall"))
    )
    return _table(["", *titles, ""], body)


def _trait_cells(trait: Trait, top_share: float, spec: str, say: Speaker) -> list[Element]:
    own, overall = trait.compared
    if trait.kind == "frequencies":
        return _compared(own, overall, (0, top_share), spec, say)
    if trait.kind != "numeric":
        return _compared(own, overall, (0, 100), share_spec(overall), say)
    deviation = trait.figures["overall_deviation"]
    reach = max(2 * deviation, abs(own - overall))
    # Bars start at 0 unless that would hide the difference.
    from_zero = min(own, overall) >= 0 and overall < 4 * reach
    span = 0 if from_zero else overall - 1.2 * reach, overall + reach
    return _compared(own, overall, span, _spec(deviation), say)


def share_spec(overall: float) -> str:
    """A word's share of a text needs more decimals than an answer's share of a survey."""
    return ".1%" if overall >= 1 else ".3%" if overall < 0.1 else ".2%"


def _spec(deviation: float) -> str:
    """As many decimals as give the deviation two digits."""
    decimals = 1 - int(np.floor(np.log10(deviation)))
    return f".{max(decimals, 0)}f" if abs(decimals) < 6 else ".4g"


def signed_bars(
    values: "pd.Series[float]",
    say: Speaker,
    spec: str,
    count: int = TERMS_SHOWN,
    total: str | None = None,
    extra: tuple[list[str], Callable[[Any], list[str]]] | None = None,
    span: tuple[float, float] | None = None,
) -> Element:
    """The largest values. With `total`, the others and the sum follow.

    `extra` adds columns of text: their titles, and what gives them for a label. `span` is the
    scale, for values that have one of their own.
    """
    numbers, (titles, texts_of) = values.to_numpy(), extra or ([], lambda _: [])
    best = largest(np.abs(numbers), count)
    best, blank = best[np.argsort(-numbers[best], kind="stable")], [""] * len(titles)
    lines = [(values.index[k], numbers[k], texts_of(values.index[k])) for k in best]
    if total and len(best) < len(numbers):
        lines.append(
            (
                say("word.others", count=len(numbers) - len(best)),
                numbers.sum() - numbers[best].sum(),
                blank,
            )
        )
    lines += [(total, numbers.sum(), blank)] if total else []
    ends = [0, *(line[1] for line in lines)]
    span = span or (min(ends), max(ends))
    body = (
        tag(
            "tr.fw-sum" if total and k == len(lines) - 1 else "tr",
            _name(name, say),
            (tag("td.fw-quiet", text) for text in texts),
            tag("td", say.number(value, spec)),
            tag(
                "td.fw-track",
                bar(0, value, span, "high" if value > 0 else "low"),
            ),
        )
        for k, (name, value, texts) in enumerate(lines)
    )
    return _table(["", *titles, "", ""] if titles else [], body)


def contributors(cloud: Cloud, s: int, say: Speaker, count: int) -> Element:
    """The points that make an axis. Each bar is a contribution, on the point's side."""
    percents = cloud.contributions_on([s])[:, 0]
    best = largest(percents, count)
    shares = np.copysign(percents[best], cloud.positions[best, s])
    labels, span = cloud.labels_at(best), (min(0, *shares), max(0, *shares))
    body = (
        tag(
            "tr",
            _name(labels[k], say),
            tag("td", say.number(abs(shares[k]), ".1%")),
            tag("td.fw-track", bar(0, shares[k], span, "high" if shares[k] > 0 else "low")),
        )
        for k in np.argsort(-shares, kind="stable")
    )
    return _table([], body)


def profile(columns: "pd.Index[Any]", own: Floats, mean: Floats, say: Speaker) -> Element:
    """Shares beside the mean ones, for the columns where they differ most."""
    top = max(own.max(), mean.max())
    body = (
        tag(
            "tr",
            tag("th", say.label(columns[k])),
            _compared(100 * own[k], 100 * mean[k], (0, 100 * top), ".1%", say),
        )
        for k in np.sort(largest(np.abs(own - mean), PROFILE_SHOWN))
    )
    return _table(["", say("term.here"), say("term.overall"), ""], body)


def _compared(
    own: float, overall: float, span: tuple[float, float], spec: str, say: Speaker
) -> list[Element]:
    bars = (
        bar(span[0], own, span, "high" if own > overall else "low"),
        bar(span[0], overall, span, "overall"),
    )
    return [
        tag("td", say.number(own, spec)),
        tag("td.fw-quiet", say.number(overall, spec)),
        tag("td.fw-track.fw-paired", bars),
    ]


def _table(titles: list[Content], body: Content) -> Element:
    heading = tag("thead", tag("tr", (tag("th", title) for title in titles))) if titles else None
    return tag("table.fw-table.fw-traits", heading, tag("tbody", body))


def class_cards(
    clustering: Clustering,
    description: Description,
    look: Look,
    titles: list[Content],
    longest: int = LONGEST_NAME,
) -> Element:
    """One card for each title."""
    say, cloud = look.say, clustering.tree.cloud
    shares = np.bincount(clustering.codes, cloud.weights) / cloud.weights.sum()
    members = zip(titles, clustering.sizes, clustering.paragons, clustering.extremes, strict=False)
    return tag(
        "div.fw-cards",
        (
            tag(
                "section.fw-card",
                tag(
                    "header",
                    title,
                    tag("span.fw-quiet", say("card.size", count=size, share=100 * shares[code])),
                ),
                tag(
                    "p",
                    tag("span", say("card.paragon", name=paragon), title=say("term.paragon_tip")),
                    " ",
                    tag("span", say("card.extreme", name=extreme), title=say("term.extreme_tip")),
                ),
                traits(description, code + 1, say, 6, longest),
                style=f"border-top-color:{look.class_color(code)}",
            )
            for code, (title, size, paragon, extreme) in enumerate(members)
        ),
    )
