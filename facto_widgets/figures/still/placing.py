"""Room for labels: each takes the best of many spots round its point. Lengths are in points."""

from dataclasses import dataclass

import numpy as np

from facto_widgets.engine.arrays import Floats, Mask

_ANGLES = np.arange(16) * np.pi / 8
DIRECTIONS = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (7, 1))
REACHES = np.repeat([3.0, 7, 12, 19, 28, 40, 55], len(_ANGLES))
PASSES = 3

# What a flaw costs, as the length of leader that is worth drawing to avoid it.
ON_MARKER, ON_SHAFT, INWARD, MISLEADING, CROSSING = 30, 9, 4, 10, 25
BEARABLE, BEARABLE_IF_TELLING = 42, 160


@dataclass(frozen=True)
class Wish:
    point: Floats
    size: Floats
    outward: Floats | None
    """The way that its arrow points."""
    is_telling: bool


@dataclass(frozen=True)
class Obstacles:
    frame: Floats
    """A box: left, bottom, right and top."""
    boxes: Floats
    markers: Floats
    shafts: Floats
    """Segments: the x and y of one end, then of the other."""


def place(wishes: list[Wish], obstacles: Obstacles) -> Floats:
    """Each label's box, or NaN if it has no fair room. The first are served first."""
    spots = [_spots(wish, obstacles) for wish in wishes]
    boxes, leaders = np.full((2, len(wishes), 4), np.nan)
    for _ in range(PASSES):  # a label may move again, to free the leader of a later one
        for k, (wish, (own, lines, costs)) in enumerate(zip(wishes, spots, strict=True)):
            was_placed = not np.isnan(boxes[k, 0])
            boxes[k] = leaders[k] = np.nan
            near = np.abs(leaders[:, :2] - wish.point).max(axis=1) < 2 * (
                REACHES[-1] + wish.size[0]
            )
            crossings = _cuts(lines, boxes[near]).sum(axis=1) + _cuts(leaders[near], own).sum(
                axis=0
            )
            total = costs + CROSSING * (crossings + _meets(lines, leaders[near]).sum(axis=1) / 2)
            total[_overlaps(own, boxes).any(axis=1)] = np.inf
            best = total.argmin()
            if was_placed or total[best] < (BEARABLE_IF_TELLING if wish.is_telling else BEARABLE):
                boxes[k], leaders[k] = own[best], lines[best]
    return np.asarray(boxes)


def _spots(wish: Wish, obstacles: Obstacles) -> tuple[Floats, Floats, Floats]:
    """The boxes that a label might take, their leaders, and what each costs whatever the others."""
    half, (frame, markers) = wish.size / 2, (obstacles.frame, obstacles.markers)
    centres = wish.point + DIRECTIONS * REACHES[:, None] + np.clip(1.5 * DIRECTIONS, -1, 1) * half
    centres = np.clip(centres, frame[:2] + half, frame[2:] - half)
    boxes = np.hstack([centres - half, centres + half])
    ends = np.clip(wish.point, boxes[:, :2], boxes[:, 2:])
    lengths = np.hypot(*(ends - wish.point).T)
    gaps = np.linalg.norm(np.maximum(np.abs(markers - centres[:, None]) - half, 0), axis=2)
    is_other = np.abs(markers - wish.point).max(axis=1) > 0.5
    nearer = (gaps < np.minimum(lengths, 8)[:, None] + 2.5) & is_other
    costs = lengths + 0.5 * (DIRECTIONS[:, 0] < 0) + 0.5 * (DIRECTIONS[:, 1] < 0)
    costs += ON_MARKER * np.sqrt((gaps < 1.5).sum(axis=1)) + MISLEADING * nearer.any(axis=1)
    costs += ON_SHAFT * np.sqrt(_cuts(obstacles.shafts, boxes).sum(axis=0))
    leaders = np.hstack([np.broadcast_to(wish.point, ends.shape), ends])
    apart = markers[np.abs(markers - wish.point).max(axis=1) > 4]
    costs += MISLEADING * np.sqrt(_cuts(leaders, np.hstack([apart - 2.5, apart + 2.5])).sum(axis=1))
    if wish.outward is not None:
        costs += INWARD * (1 - DIRECTIONS @ wish.outward)
    costs[(lengths < 2) | _overlaps(boxes, obstacles.boxes).any(axis=1)] = np.inf
    return boxes, leaders, costs


def _overlaps(boxes: Floats, others: Floats) -> Mask:
    first = boxes[:, None]
    return np.asarray(((first[..., :2] < others[:, 2:]) & (others[:, :2] < first[..., 2:])).all(2))


def _cuts(segments: Floats, boxes: Floats) -> Mask:
    """Which segments run through which boxes."""
    start, step = segments[:, None, :2], (segments[:, 2:] - segments[:, :2])[:, None] + 1e-9
    low, high = (boxes[:, :2] + 0.5 - start) / step, (boxes[:, 2:] - 0.5 - start) / step
    enters, leaves = np.minimum(low, high).max(axis=2), np.maximum(low, high).min(axis=2)
    return np.asarray(np.maximum(enters, 0) < np.minimum(leaves, 1))


def _meets(segments: Floats, others: Floats) -> Mask:
    a, b = (segments[:, None, k] + 1j * segments[:, None, k + 1] for k in (0, 2))
    c, d = (others[:, k] + 1j * others[:, k + 1] for k in (0, 2))

    def straddle(p: Floats, q: Floats, r: Floats, s: Floats) -> Mask:
        return np.asarray(((r - p) * (q - p).conj()).imag * ((s - p) * (q - p).conj()).imag < 0)

    return straddle(a, b, c, d) & straddle(c, d, a, b)
