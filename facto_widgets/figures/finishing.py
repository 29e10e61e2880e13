"""The last touches to any scene: the user's own labels, the legend, and black and white."""

from collections.abc import Callable
from dataclasses import replace

from facto_widgets.figures import palette
from facto_widgets.figures.look import Look
from facto_widgets.figures.scene import Key, Label, Layer, Markers, Paint, Paths, Scene

GREYS = (palette.INK, "#8a8a8a", "#555555", "#b4b4b4")


def with_own_words(look: Look) -> Look:
    """A renamed variable or category is also renamed where it is only a part of a label."""
    words = {name: text for name, text in look.rename.items() if isinstance(name, str) and text}
    return replace(look, stand_ins={**look.stand_ins, **words}) if words else look


def finished(scene: Scene, view: str, look: Look) -> Scene:
    def label(each: Label) -> Label:
        text = look.rename.get(each.name, each.text)
        return replace(each, text=text, offset=look.offsets.get(each.name))

    def key(each: Key) -> Key:
        text = look.rename.get(each.name) or each.text
        return replace(each, text=text, hidden=each.name in look.omit)

    if look.rename or look.offsets:
        scene = replace(scene, labels=[x for x in map(label, scene.labels) if x.text])
    window = look.windows.get((view, look.axes))
    scene = replace(scene, keys=list(map(key, scene.keys)), window=window)
    if not look.display.legend:
        scene = replace(scene, keys=[], ramp=None, notes=[])
    return _in_greys(scene) if look.display.style == "print" else scene


def _in_greys(scene: Scene) -> Scene:
    shades = {each: each for each in (palette.INK, palette.MUTED, palette.FAINT)}
    steps = len(palette.RAMP)
    shades |= {x: "#" + f"{200 - 170 * k // steps:02x}" * 3 for k, x in enumerate(palette.RAMP)}
    known = len(shades)

    def grey(color: str) -> str:
        return shades.setdefault(color, GREYS[(len(shades) - known) % len(GREYS)])

    for each in scene.keys:  # in the legend's order
        grey(each.color)
    scene = recoloured(scene, grey)
    return replace(scene, labels=[replace(each, color=palette.INK) for each in scene.labels])


def recoloured(scene: Scene, change: Callable[[str], str]) -> Scene:
    def layer(each: Layer) -> Layer:
        if isinstance(each, Markers):
            return replace(
                each, paint=Paint(each.paint.codes, tuple(map(change, each.paint.palette)))
            )
        return (
            replace(each, colors=list(map(change, each.colors)))
            if isinstance(each, Paths)
            else each
        )

    return replace(
        scene,
        layers=list(map(layer, scene.layers)),
        labels=[replace(each, color=change(each.color)) for each in scene.labels],
        keys=[replace(each, color=change(each.color)) for each in scene.keys],
        ramp=scene.ramp and replace(scene.ramp, colors=tuple(map(change, scene.ramp.colors))),
    )
