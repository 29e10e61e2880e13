"""Under the space view: the inertia of the shadow, which the browser keeps up to date."""

from functools import partial

from facto_widgets.figures.naming import shortened
from facto_widgets.session.edits import showing
from facto_widgets.session.store import Store
from facto_widgets.tables.labels import Label
from facto_widgets.text.markup import Element, tag
from facto_widgets.widgets.parts.controls import select

MOST_LISTED = 100


def gauge(store: Store) -> Element:
    analysis, look = store.state.analysis, store.state.look
    say, chosen = look.say, look.spanned_by
    numbers = [x for x in dict.fromkeys(analysis.variables.index) if x in analysis.table]
    names = {x: shortened(say.label(x), 14) for x in (*numbers[:MOST_LISTED], *chosen)}
    shape = "line" if len(chosen) == 2 or (not chosen and analysis.n_axes == 2) else "plane"

    def choose(slot: int, name: Label) -> None:
        """One that is already there changes places with the one that it replaces."""
        own = [*(chosen or numbers[:3]), None][:3]
        own = [name if k == slot else own[slot] if x == name else x for k, x in enumerate(own)]
        own = [] if own[0] is None else [x for x in own if x is not None]
        store.change(partial(showing.show, spanned_by=tuple(own), turn=()))

    firsts = [{None: say("space.axes")}, {}, {None: say("space.none")}]
    menus = (
        select(first | names, [*chosen, None][slot], partial(choose, slot), say("space.of_tip"))
        for slot, first in enumerate(firsts if chosen else firsts[:1])
    )
    return tag(
        "div.fw-gauge",
        tag("span", menus if len(numbers) > 1 else None),
        tag(
            "button.fw-button",
            say(f"space.best_{shape}"),
            title=say("space.best_tip"),
            data_tool="best",
        ),
        tag("div", say(f"space.on_{shape}"), tag("span.fw-meter"), title=say("space.gauge_tip")),
    )
