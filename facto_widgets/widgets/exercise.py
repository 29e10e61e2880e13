"""Exercises that check themselves against the analysis on screen."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import Any

import ipywidgets
import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.session.edits import showing
from facto_widgets.session.store import Store
from facto_widgets.tables.checks import checked
from facto_widgets.tables.labels import Label, as_list
from facto_widgets.tables.spelt_numbers import read_alone
from facto_widgets.text import DataError, Message
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.explorer import Explorer
from facto_widgets.widgets.panel import Panel
from facto_widgets.widgets.parts.controls import button, row, text_field
from facto_widgets.widgets.parts.part import Part


def _usual_tolerance(right: float) -> float:
    """A whole number must be exact; another, right to two significant figures."""
    if isinstance(right, Integral) or not right:
        return 0
    return float(0.05 * 10 ** np.floor(np.log10(abs(right))))


@dataclass(frozen=True)
class Task:
    question: str
    answer: Callable[[Analysis], Any]
    choices: list[Label]
    tolerance: float | None
    hint: str
    explanation: str

    def kind(self, analysis: Analysis) -> str:
        found = self.answer(analysis)
        if self.choices:
            if not set(as_list(found)) <= set(self.choices):
                raise DataError("exercise.not_a_choice", value=as_list(found))
            return "choice"
        if isinstance(found, bool | np.bool_):
            return "state"
        clouds = analysis.clouds.values()
        points = {x for cloud in clouds for x in cloud.labels_at(np.arange(len(cloud)))}
        if isinstance(found, Integral) and found in points and self.tolerance is None:
            raise DataError("exercise.row_or_number", value=found)
        if isinstance(found, Real) and np.isfinite(float(found)):
            return "number"
        if points.isdisjoint(found if isinstance(found, list | set) else [found]):
            raise DataError("exercise.no_such_point", value=str(found))
        return "point"


class Exercise(Part):
    def __init__(self, store: Store, task: Task) -> None:
        super().__init__(store)
        self.task, self.kind = task, task.kind(self.analysis)
        self.typed, self.remark = "", Message("exercise.wrong")

    def render(self) -> Element:
        say, task = self.say, self.task
        _, is_right, tries = self.look.results.get(task.question, ("", False, 0))
        verdict = say("exercise.right") if is_right else say.label(self.remark)
        more = task.explanation if is_right else task.hint
        is_told = tries or self.remark.key != "exercise.wrong"
        return tag(
            "div.fw-solved" if is_right else "div",
            tag("strong", task.question),
            None if is_right else row(self._controls()),
            tag(
                "p",
                f"{verdict} {more if tries else ''}".strip() if is_told else None,
                role="status",
            ),
        )

    def _controls(self) -> Content:
        say, tip = self.say, self.say("exercise.not_secure")
        if self.kind == "choice":
            return [button(say.label(x), partial(self._check, [x]), tip) for x in self.task.choices]
        check = button(say("exercise.check"), partial(self._check, []), tip)
        if self.kind == "number":
            words = say("exercise.answer")
            return [text_field(self.typed, self.setting("typed"), words, words), check]
        return [tag("span.fw-quiet", say(f"exercise.by_{self.kind}")), check]

    def _selected(self) -> list[Label]:
        look = self.look
        return [x for _, x in look.focus] or self.analysis.rows.labels_at(look.selection[:2])

    def _judged(self, chosen: list[Label], right: Any) -> tuple[str, bool, Message] | Message:
        """What was answered, whether it is right, and what to say if not; or why it is no try."""
        if self.kind == "state":
            return "", bool(right), Message("exercise.not_yet")
        if self.kind == "number":
            text = self.typed.strip().removesuffix("%")
            (value,) = read_alone("", [text], self.say.decimal_mark).tolist()
            if np.isnan(value):
                return Message("exercise.type_a_number")
            near = self.task.tolerance
            near = _usual_tolerance(right) if near is None else near
            remark = Message("exercise.too_high" if value > right else "exercise.too_low")
            return self.typed, bool(abs(value - right) <= near + 1e-12), remark
        if len(chosen := chosen or self._selected()) != 1:
            return Message("exercise.pick_one")
        is_right = chosen[0] in (as_list(right) if isinstance(right, list | set) else [right])
        return self.say.label(chosen[0]), is_right, Message("exercise.not_that", name=chosen[0])

    def _check(self, chosen: list[Label], _: object) -> None:
        try:
            right = self.task.answer(self.analysis)
        except (LookupError, DataError):  # the student may have taken out what it asks about
            self.remark = Message("exercise.no_answer_here")
            return
        if isinstance(judged := self._judged(chosen, right), Message):
            self.remark = judged
            return
        (given, is_right, self.remark), results = judged, self.look.results
        tries = results.get(self.task.question, ("", False, 0))[2] + 1
        results = {**results, self.task.question: (given, is_right, tries)}
        self.store.change(partial(showing.show, results=results), undoable=False)


@checked
def ask(
    question: str,
    explorer: Explorer,
    answer: Any,
    *,
    choices: Iterable[Label] = (),
    tolerance: float | None = None,
    hint: str = "",
    explanation: str = "",
    views: str | Iterable[str] = (),
) -> ipywidgets.Widget:
    """An exercise, for practice: a student can read its code, so it is not secure for marking.

    `answer` is a function of the analysis on screen, or a value. With `choices`, it gives the right
    one. Otherwise a number is typed, a label or a list of labels is clicked on a map, and True or
    False says whether the explorer is in the state that was asked for. `views` names linked parts
    of the explorer to show under the question. The results go into its saved file and its report.
    """
    if not isinstance(explorer, Explorer):
        raise DataError("exercise.needs_explorer")
    if tolerance is not None and not (isinstance(tolerance, Real) and tolerance >= 0):
        raise DataError("exercise.bad_tolerance")
    compute = answer if callable(answer) else lambda _: answer
    task = Task(str(question), compute, as_list(choices), tolerance, str(hint), str(explanation))
    panel = Panel(explorer.store, Exercise(explorer.store, task).render, "exercise")
    shown = ipywidgets.Box(
        [explorer.view(name) for name in as_list(views)], _dom_classes=["fw-explorer"]
    )
    whole = ipywidgets.VBox([panel, shown])
    explorer.own(panel, shown.layout, shown, whole.layout, whole)
    return whole
