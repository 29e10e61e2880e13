"""What an export is about: an analysis, and how it is shown."""

from dataclasses import dataclass, replace
from typing import Any

from facto_widgets.analysis.result import Analysis
from facto_widgets.figures.look import Look, first_axes
from facto_widgets.interpret.clustering import Clustering
from facto_widgets.text import DataError


@dataclass(frozen=True)
class Document:
    analysis: Analysis
    look: Look
    views: tuple[str, ...] = ()
    with_reading: bool = True

    def told(self, language: str | None, variable_labels: bool | None) -> "Document":
        """None keeps what it has."""
        look = self.look if language is None else replace(self.look, language=language)
        if variable_labels is not None:
            look = look.with_options(variable_labels=variable_labels)
        return replace(self, look=look.applied_to(self.analysis))


def document_of(subject: Any, clustering: Clustering | None) -> Document:
    """Of an analysis, or of an explorer, with its plane, names, classes and language."""
    if isinstance(subject, Analysis):
        subject = Document(subject, Look(first_axes(subject)))
    document = subject.document() if hasattr(type(subject), "document") else subject
    if not isinstance(document, Document):
        raise DataError("export.needs_analysis", kind=type(subject).__name__)
    if clustering is None:
        return document
    return replace(document, look=document.look.with_classes(clustering, document.analysis))
