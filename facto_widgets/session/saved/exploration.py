"""Settings as the plain choices of a stored format, which docs/saving.md describes."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from facto_widgets.analysis.method import METHODS
from facto_widgets.analysis.recipe import Recipe
from facto_widgets.analysis.source import Source
from facto_widgets.figures.display import Display
from facto_widgets.figures.look import Look
from facto_widgets.session.advance import checked_state, restore
from facto_widgets.session.edits import roles
from facto_widgets.session.edits.recoding import STEPS
from facto_widgets.session.saved.archive import pack, unpack
from facto_widgets.session.saved.values import refusing, require
from facto_widgets.session.state import Cut, KnownClass, Remembered, Settings, State, Visit
from facto_widgets.tables.calls import CHAINED
from facto_widgets.tables.table import snapshot
from facto_widgets.text import DataError

SUFFIX = ".facto"
LOOK = (
    *("axes", "language", "axis_names", "color_by", "selection", "focus", "class_names"),
    *("class_slots", "group_slots", "level_slots"),
    *("shape_by", "only", "omit", "rename", "offsets", "windows", "front"),
    *("pair", "spanned_by", "turn", "results"),
)


def saved_bytes(state: State) -> bytes:
    """With the roles as they came out, which a later release's defaults must not change."""
    source = state.recipe.source
    choices = choices_of(state.settings) | {
        "roles": state.analysis.roles,
        "notes": list(source.notes),
        "hidden_tabs": state.settings.hidden_tabs,
    }
    return pack(choices, source.frames)


def opened(content: bytes) -> State:
    choices, data = unpack(content)
    with refusing():
        notes = tuple(choices["notes"])
        require(all(isinstance(note, str) for note in notes))
        state = state_from(choices, Source(snapshot(data), notes))
        if state.analysis.roles == choices["roles"] or not state.recipe.accepts("active"):
            return state
        recipe = roles.written(state.recipe, choices["roles"])
        return checked_state(restore(replace(state.settings, recipe=recipe)))


def choices_of(settings: Settings) -> dict[str, Any]:
    """Everything but the table."""
    look, remembered = settings.look, settings.remembered
    return {
        "recipe": _plain_recipe(settings.recipe),
        "cut": vars(settings.cut) if settings.cut else None,
        "views": settings.views,
        "tab": settings.tab,
        "look": {name: getattr(look, name) for name in LOOK},
        "pinned": _plain_recipe(look.pinned.recipe) if look.pinned else None,
        "display": vars(look.display),
        "other_recipes": list(map(_plain_recipe, remembered.recipes)),
        "given_roles": remembered.roles,
        "arrival_roles": remembered.arrival,
        "stepped_aside": remembered.stepped_aside,
        "visits": [vars(x) | {"recipe": _plain_recipe(x.recipe)} for x in remembered.visits],
        "known_classes": list(map(vars, settings.known_classes)),
    }


def _plain_recipe(recipe: Recipe) -> dict[str, Any]:
    return {
        "method": recipe.name,
        "options": recipe.options,
        "steps": list(recipe.steps),
        "derivations": list(recipe.derivations),
        "flipped": sorted(recipe.flipped),
    }


def state_from(choices: Mapping[str, Any], source: Source) -> State:
    """Only registered methods and steps run, and whatever does not fit the table is refused."""
    with refusing():
        others = tuple(_recipe(each, source) for each in choices["other_recipes"])
        visits = tuple(
            Visit(**x | {"recipe": _recipe(x["recipe"], source)}) for x in choices["visits"]
        )
        pinned = choices.get("pinned")
        look = Look(
            pinned=None if pinned is None else _recipe(pinned, source).run(),
            display=Display(**choices["display"]),
            **{x: value for x, value in choices["look"].items() if x in LOOK},
        )
        settings = Settings(
            _recipe(choices["recipe"], source),
            look,
            Cut(**choices["cut"]) if choices["cut"] is not None else None,
            tuple(choices["views"]),
            str(choices["tab"]),
            Remembered(
                others,
                dict(choices["given_roles"]),
                dict(choices["arrival_roles"]),
                visits,
                tuple(choices.get("stepped_aside", ())),
            ),
            tuple(KnownClass(**each) for each in choices["known_classes"]),
            tuple(map(str, choices.get("hidden_tabs", ()))),
        )
        state = checked_state(restore(settings))
        _check_points(state)
        return state


def _recipe(plain: Mapping[str, Any], source: Source) -> Recipe:
    if (name := plain["method"]) not in METHODS:
        raise DataError("saved.unknown_step", name=name)
    steps, derivations = tuple(plain["steps"]), tuple(plain["derivations"])
    require(all(call.name in STEPS and call.on is None for call in steps))
    require(all(call.name in CHAINED and call.on is None for call in derivations))
    recipe = Recipe(source, name, {}, steps, derivations, frozenset(plain["flipped"]))
    return recipe.with_options(**plain["options"])


def _check_points(state: State) -> None:
    """What `Look.check` takes on trust, since no user can set it."""
    look, analysis, clustering = state.look, state.analysis, state.clustering
    slots = *look.class_slots, *look.group_slots.values(), *look.level_slots.values()
    require(all(type(slot) is int for slot in slots) and len(state.settings.views) == 2)
    require(len(look.class_slots) == (clustering.n_clusters if clustering else 0))
    require(look.group_slots.keys() >= set(analysis.outline.paths))
    require(
        all(isinstance(x, str) for x in (*look.axis_names.values(), *look.class_names.values()))
    )
    require(all(isinstance(x, str) for x in (*look.rename.values(), *look.front.values())))
    sized = [(x, 2) for x in look.offsets.values()] + [(x, 4) for x in look.windows.values()]
    require(all(len(x) == size and np.isfinite(x).all() for x, size in sized))
    require(
        all(
            isinstance(x, tuple)
            for x in (look.only, look.omit, look.pair, look.spanned_by, look.turn)
        )
    )
    require(all(isinstance(x, Hashable) for x in (*look.only, *look.omit)))
    require(
        all([type(y) for y in (x, *z)] == [str, str, bool, int] for x, z in look.results.items())
    )
    selection = look.selection
    require(selection.dtype.kind == "i" and np.isin(selection, np.arange(len(analysis.rows))).all())
    require(all(len(look.chosen(analysis, cloud)) for cloud, _ in look.focus))
