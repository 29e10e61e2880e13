"""The label of the one selected point: its text and its place, without any dragging."""

from facto_widgets.figures.naming import point_names
from facto_widgets.session.edits import showing
from facto_widgets.text.markup import Content
from facto_widgets.widgets.parts.controls import checkbox, labelled, row, select, text_field
from facto_widgets.widgets.parts.part import Part

LETTER, LINE = 3.4, 14.0
"""Half the width of a letter, and the height of a line, in pixels."""


def label_editor(part: Part) -> Content:
    look, say = part.look, part.say
    of = look.focus[0][0] if look.focus else "rows"
    if len(look.focus) > 1 or len(at := look.chosen(part.analysis, of)) != 1:
        return None
    cloud = part.analysis.cloud(of)
    (name,), (usual,) = cloud.labels_at(at), point_names(cloud, at, say)
    text, offset = look.rename.get(name), look.offsets.get(name)
    reach = float(round(8 + LETTER * len(text or usual)))
    sides = {
        "above": (0.0, LINE),
        "below": (0.0, -LINE),
        "left": (-reach, 0.0),
        "right": (reach, 0.0),
    }
    places = {
        None: say("ui.label_auto"),
        offset: say("ui.label_dragged" if offset else "ui.label_auto"),
    }
    places |= {place: say(f"ui.label_{side}") for side, place in sides.items()}
    rename, tip = part.do_with(showing.set_label, "rename", name), say("ui.label_text_tip")
    field = text_field(text or "", lambda typed: rename(typed.strip() or None), tip, usual)
    move = part.do_with(showing.set_label, "offsets", name)
    return row(
        labelled(say("ui.label_text"), field, tip),
        select(places, offset, move, say("ui.label_place_tip"), say("ui.label_place")),
        checkbox(
            say("ui.label_hidden"), text == "", lambda hide: rename("" if hide else None), None
        ),
    )
