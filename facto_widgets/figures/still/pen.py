"""Sizes, colours and fonts, from the size of the figure and from Matplotlib's settings."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from matplotlib import rcParams, rcParamsDefault
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.textpath import text_to_path

from facto_widgets.figures import palette

MARKERS = {
    "circle": "o",
    "diamond": "D",
    "square": "s",
    "triangle-up": "^",
    "triangle-down": "v",
    "ring": "o",
}
WIDTHS = {"thin": 0.9, "dashed": 0.9, "bold": 1.6, "area": 1.2, "solid": 0}
GAP = 4
WIDTH, HEIGHT = 6.4, 5.6


def chosen(setting: Any) -> Any:
    """One of Matplotlib's settings, unless it has its default value."""
    return rcParams[setting] if rcParams[setting] != rcParamsDefault[setting] else None


def _cycle() -> list[str]:
    cycle = chosen("axes.prop_cycle")
    return list(map(to_hex, cycle.by_key().get("color", []))) if cycle else []


def wants_greys() -> bool:
    """As under Matplotlib's "grayscale" style."""
    return bool(_cycle()) and all(len(set(to_rgb(color))) == 1 for color in _cycle())


def mixed(first: Any, second: Any, share: float) -> str:
    return to_hex(tuple(share * np.array(to_rgb(first)) + (1 - share) * np.array(to_rgb(second))))


def _page_colors() -> dict[str, str]:
    ink, page = chosen("text.color") or "#1f2328", chosen("axes.facecolor") or "white"
    shares = {palette.INK: 1, palette.MUTED: 0.62, palette.FAINT: 0.25}
    own = dict(zip(palette.CLASSES, _cycle(), strict=False))
    return own | {name: mixed(ink, page, share) for name, share in shares.items()}


@cache
def _eastern_fonts() -> list[str]:
    """Matplotlib's own font has no Chinese, Japanese or Korean."""
    signs = "CJK", "PingFang", "Hiragino Sans", "YaHei", "Malgun", "Yu Gothic", "WenQuanYi"
    names = {font.name for font in fontManager.ttflist}
    return sorted(
        (x for x in names if any(sign in x for sign in signs)), key=lambda x: "Sans" not in x
    )[:3]


@dataclass(frozen=True)
class Pen:
    """The sizes and colours that suit a frame, under Matplotlib's settings."""

    width: float
    """Of the frame's part of the figure, in points."""
    size: float
    """Of the type, as Matplotlib's "font.size"."""
    colors: dict[str, str]

    @classmethod
    def of(cls, ax: Axes) -> "Pen":
        figure: Any = ax.get_figure(root=True)
        cell = ax.get_subplotspec()
        share = len(cell.colspan) / cell.get_gridspec().ncols if cell else ax.get_position().width
        width = 72 * figure.get_figwidth() * share
        size = chosen("font.size") or float(np.interp(width, [230, 430], [8, 10]))
        return cls(width, size, _page_colors())

    @property
    def small(self) -> float:
        return 0.85 * self.size

    @property
    def scale(self) -> float:
        """For markers and lines."""
        return float(np.clip(self.width / (72 * WIDTH), 0.5, 1.5) ** 0.6)

    def font(self, setting: str, usual: float) -> Any:
        return chosen(setting) or usual

    def reach(self, text: str, bold: bool = False) -> float:
        font = FontProperties(
            family=families(text), size=self.small, weight="bold" if bold else "normal"
        )
        return float(text_to_path.get_text_width_height_descent(text, font, False)[0])


def families(text: str) -> list[str]:
    return [
        *rcParams["font.family"],
        *(_eastern_fonts() if max(text, default="") > "\u2e7f" else []),
    ]


def literal(text: str) -> str:
    return text.replace("$", r"\$")
