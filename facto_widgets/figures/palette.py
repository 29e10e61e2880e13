"""Colours that colour-blind readers can tell apart, on a light or a dark page."""

from itertools import count

import numpy as np

# Renderers turn these three into the page's own colours.
INK, MUTED, FAINT = "ink", "muted", "faint"

# The first six are Okabe and Ito's, with a lighter blue that also shows on black.
BLUE, ORANGE, GREEN, PINK, RED, SKY = (
    "#2b7fc4",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
)
CLASSES = (BLUE, ORANGE, GREEN, PINK, RED, SKY, "#8468d1", "#a3a020", "#96643c", "#b8336a")
GAP = "#999999"
BACKDROP = "#b4b4b4"
"""For a crowd that would hide the coloured points."""
ON_TINT = "#1f2328"
"""For figures on a light cell, in any theme."""


def class_color(slot: int) -> str:
    return CLASSES[slot % len(CLASSES)]


def _ramp(stops: list[str], steps: int) -> tuple[str, ...]:
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops]).T
    places = np.linspace(0, len(stops) - 1, steps)
    mixed = np.array([np.interp(places, range(len(stops)), channel) for channel in channels])
    return tuple(f"#{bytes(color).hex()}" for color in mixed.T.round().astype(int).tolist())


RAMP = _ramp(["#4b55c4", "#2592a8", "#52b963", "#ecc116"], steps=32)


def free_slots(taken: set[int]) -> "filter[int]":
    return filter(lambda slot: slot not in taken, count())
