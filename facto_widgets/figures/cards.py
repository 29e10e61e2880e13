"""Small charts made of markup, for the explorer's tabs and for reports."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.clouds import Cloud
from facto_widgets.engine.arrays import Floats, largest, ratio
from facto_widgets.engine.inference import TEST_VALUE
from facto_widgets.figures.look import Look
from facto_widgets.figures.naming import short_label
from facto_widgets.interpret.characterize import Description, strengths
from facto_widgets.interpret.clustering import Clustering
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
    tables = description.numeric, description.categories, description.frequencies
    tested = any(table["v_test"].notna().any() for table in tables)
    found: list[tuple[float, float, str, list[Element]]] = []
    for table in tables:
        own = table[table.index.get_level_values(0) == of]
        scores = own["v_test"].to_numpy() if tested else strengths(own)
        merits = ranks(own, scores, TEST_VALUE if tested else 1e-9, table is description.categories)
        chosen = largest(merits, count, 1e-15)
        best = own.iloc[chosen]
        for merit, score, label, line in zip(
            merits[chosen], scores[chosen], best.index, best.to_dict("records"), strict=True
        ):
            if table is description.numeric:
                mean, overall = line["class_mean"], line["overall_mean"]
                reach = max(2 * line["overall_deviation"], abs(mean - overall))
                # Bars start at 0 unless that would hide the difference.
                from_zero = min(mean, overall) >= 0 and overall < 4 * reach
                span = 0 if from_zero else overall - 1.2 * reach, overall + reach
                cells = _compared(mean, overall, span, _spec(line["overall_deviation"]), say)
            else:
                shares = best[["share_in_class", "overall_share"]].to_numpy()
                top = 100 if table is description.categories else shares.max()
                cells = _compared(
                    line["share_in_class"],
                    line["overall_share"],
                    (0, top),
                    share_spec(line["overall_share"]),
                    say,
                )
            found.append((merit, score, label[1:], cells))
    if not found:
        return tag("p.fw-quiet", say("card.nothing_telling" if tested else "card.no_gap"))
    strongest = sorted(found, key=lambda line: (-round(line[0], 9), -line[1]))[:count]
    body = (
        tag(
            "tr",
            _name(name, say, longest),
            tag("td", say.number(score, "+.1f")) if tested else None,
            cells,
        )
        for _, score, name, cells in sorted(strongest, key=lambda line: -line[1])
    )
    titles = (
        tag("span", say(f"term.{name}"), title=say(f"term.{name}_tip"))
        for name in (("v_test", "here", "overall") if tested else ("here", "overall"))
    )
    return _table(["", *titles, ""], body)


def ranks(table: pd.DataFrame, scores: Floats, floor: float, of_categories: bool) -> Floats:
    """How much each trait says of a class; 0 if it is not worth showing.

    The answers that it has come before those that it lacks, as in the reading. Of a variable with
    two categories, fewer of one only repeats more of the other.
    """
    sizes = np.where(np.abs(scores) >= floor, np.abs(scores), 0)
    if not of_categories:
        return sizes
    variables = pd.Series(table.index.get_level_values(1))
    is_binary = (variables.map(variables.value_counts()) == 2).to_numpy()
    return np.where(scores < 0, ~is_binary * sizes / 1000, sizes)


def share_spec(overall: float) -> str:
    """A word's share of a text needs more decimals than an answer's share of a survey."""
    return ".1%" if overall >= 1 else ".3%"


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
