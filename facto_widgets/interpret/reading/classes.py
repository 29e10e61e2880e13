"""What each class of a clustering is."""

from collections.abc import Iterator, Mapping

import numpy as np

from facto_widgets.engine.arrays import largest
from facto_widgets.engine.inference import TEST_VALUE
from facto_widgets.interpret.characterize import Description, strengths
from facto_widgets.interpret.clustering import Clustering
from facto_widgets.interpret.extent import axes_above_noise, share_beyond
from facto_widgets.interpret.reading import thresholds as rule
from facto_widgets.interpret.reading.finding import Finding, Remedy, called, found, spoken
from facto_widgets.interpret.reading.poles import names_rows
from facto_widgets.text import Message


def describe(clustering: Clustering, names: Mapping[int, str]) -> Iterator[Finding]:
    tree, description = clustering.tree, clustering.describe()
    shares = 100 * np.bincount(clustering.codes, tree.cloud.weights) / tree.cloud.weights.sum()
    for code, typical in enumerate(clustering.paragons.tolist()[: rule.MOST_CLASSES]):
        members = np.flatnonzero((clustering.codes == code) & tree.cloud.is_active)
        name = names.get(code + 1) or Message("view.class", number=code + 1)
        traits = _traits(clustering, description, code + 1)
        key = "reading.class_marked" if traits else "reading.class_plain"
        key += "_share" if tree.analysis.sample.repeats_rows else ""
        sentences = [Message(key, name=name, count=len(members), share=shares[code], traits=traits)]
        if tree.of != "rows" or names_rows(tree.analysis):
            few = len(members) <= rule.MOST_NAMED
            labels = called(tree.cloud, members) if few else [typical]
            sentences.append(Message("reading.members" if few else "reading.typical", names=labels))
        yield found("class", None, *sentences, cloud=tree.of, positions=members)
    yield from blurred(clustering)


def blurred(clustering: Clustering) -> Iterator[Finding]:
    """Where all the axes were asked for, distances may be mostly noise."""
    tree = clustering.tree
    is_whole = tree.of == "rows" and tree.options["n_axes"] is None
    if count := is_whole and axes_above_noise(tree.analysis):
        share = share_beyond(tree.analysis, count)
        sentence = Message("reading.blurred", count=count, share=share)
        remedy = Remedy("cluster_axes", (count,), Message("reading.cluster_on", count=count))
        yield found("blurred_classes", None, sentence, remedies=(remedy,))


def _traits(clustering: Clustering, description: Description, number: int) -> list[Message]:
    """Its strongest, by kind. Of a variable's categories, only those that it has more of."""
    tables = {
        "variables": description.numeric,
        "categories": description.categories,
        "columns": description.frequencies,
    }
    lines = []
    for kind, table in tables.items():
        own = table[table.index.get_level_values(0) == number]
        scores, floor = (
            strengths(own),
            TEST_VALUE if own["v_test"].notna().any() else rule.CLASS_GAP,
        )
        for k in largest(
            scores if kind == "categories" else np.abs(scores), rule.MOST_NAMED, floor
        ):
            lines.append(
                (abs(scores[k]), kind, "more" if scores[k] > 0 else "less", own.index[k][1:])
            )
    categories, phrases = clustering.tree.analysis.categories, dict[str, list[Message]]()
    for _, kind, way, label in sorted(lines, key=lambda line: -line[0])[: rule.MOST_NAMED]:
        if kind == "categories" and label in categories.labels:
            (text,) = spoken(categories, np.array([categories.labels.index(label)]))
        else:
            text = Message("word.quoted", text=label)
        phrases.setdefault(f"{way}_{kind}", []).append(text)
    return [Message(f"reading.{key}", names=texts) for key, texts in phrases.items()]
