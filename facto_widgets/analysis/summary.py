"""The few lines that a notebook shows for an analysis."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from facto_widgets.analysis.clouds import Cloud
from facto_widgets.text import Message, Speaker
from facto_widgets.text.markup import Element, plain_table, tag

SHOWN_AXES = 5


@dataclass(frozen=True)
class Summary:
    headline: Message
    size: Message
    eigenvalues: pd.DataFrame
    notes: tuple[Message, ...]

    def markup(self, clouds: Mapping[str, Cloud], say: Speaker) -> Element:
        """It also names the supplementary points of these clouds."""
        lines = [
            [
                say(f"term.{name}"),
                *(say.number(v, ".3f" if name == "eigenvalue" else ".1%") for v in values),
            ]
            for name, values in self.eigenvalues.items()
        ]
        projected = [
            say("word.supplementary_points", cloud=say(f"term.{name}"), labels=labels)
            for name, cloud in clouds.items()
            if (labels := cloud.index[~cloud.is_active].tolist())
        ]
        axes = (say("word.dimension", axis=axis) for axis in self.eigenvalues.index)
        return tag(
            "div",
            tag("p", tag("strong", say.label(self.headline)), " · ", say.label(self.size)),
            plain_table(["", *axes], lines),
            (tag("p", line) for line in [*projected, *map(say.label, self.notes)]),
        )

    def text(self) -> str:
        table = self.eigenvalues.round(3).to_string()
        return "\n".join([f"{self.headline} · {self.size}", table, *self.notes])
