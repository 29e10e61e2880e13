"""Edits to the treatment of gaps."""

from dataclasses import replace

from facto_widgets.analysis.treatments import Impute, given_treatments, name_of, read_impute
from facto_widgets.session.edits import roles
from facto_widgets.session.state import Settings, State
from facto_widgets.tables.labels import Label


def treat_gaps(state: State, kind: str, name: str) -> Settings:
    given = given_treatments(state.recipe.get("missing"))
    return state.settings.with_options(missing=given | {kind: name})


def impute_with(state: State, n_axes: int | None) -> Settings:
    missing = state.recipe.get("missing")
    wanted = replace(read_impute(missing) or Impute(), n_axes=n_axes)
    model = "impute" if wanted == Impute() else wanted
    given = {
        k: model if name_of(x) == "impute" else x for k, x in given_treatments(missing).items()
    }
    return state.settings.with_options(missing=given)


def unlinked_sets(state: State) -> dict[str, list[Label]] | None:
    """The "first", which is analysed, and the "second", which no row has together with it."""
    return next((x.places for x in state.notes if x.key == "gaps.never_together"), None)


def take_other_set(state: State) -> Settings:
    if not (sets := unlinked_sets(state)):
        return state.settings
    changes = dict.fromkeys(sets["first"], "out") | dict.fromkeys(sets["second"], "active")
    return roles.set_columns(state, changes)
