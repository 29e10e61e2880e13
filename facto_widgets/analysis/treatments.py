"""What users may ask to be done with gaps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from facto_widgets.tables.checks import check_whole
from facto_widgets.tables.labels import as_list
from facto_widgets.text import DataError, check_choice

TREATMENTS = {
    "numeric": ("impute", "mean", "drop"),
    "categorical": ("category", "passive", "impute", "spread", "drop"),
}


@dataclass(frozen=True)
class Impute:
    """Fill gaps from the first `n_axes` axes. By default, seeded cross-validation picks them.

    >>> import facto_widgets as fw
    >>> cities = fw.datasets.temperatures().iloc[:, :12]
    >>> cities.loc["Nice", "Jul"] = None
    >>> round(float(fw.pca(cities, missing=fw.Impute(n_axes=2)).completed.loc["Nice", "Jul"]))
    23
    """

    n_axes: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.n_axes is not None:
            check_whole("n_axes", self.n_axes, 0)
        check_whole("seed", self.seed, 0)


Treatment: TypeAlias = str | Impute
Missing: TypeAlias = "Treatment | Mapping[str, Treatment] | Sequence[Treatment] | None"


def name_of(treatment: Treatment) -> str:
    return "impute" if isinstance(treatment, Impute) else treatment


def given_treatments(missing: Missing) -> dict[str, Treatment]:
    """By kind of column, for the kinds that it speaks of."""
    if isinstance(missing, Mapping):
        for kind, treatment in missing.items():
            check_choice("missing", kind, TREATMENTS)
            check_choice(f"missing[{kind!r}]", name_of(treatment), TREATMENTS[kind])
        return dict(missing)
    suited = []
    for treatment in as_list(missing):
        check_choice("missing", name_of(treatment), dict.fromkeys(sum(TREATMENTS.values(), ())))
        suited.append(
            {kind: treatment for kind in TREATMENTS if name_of(treatment) in TREATMENTS[kind]}
        )
    # One that suits both kinds gives way to a choice made for one of them.
    return {kind: x for each in sorted(suited, key=len, reverse=True) for kind, x in each.items()}


def read_missing(missing: Missing) -> dict[str, str]:
    """The name of the treatment for each kind of column that has one."""
    return {"categorical": "category"} | {
        k: name_of(x) for k, x in given_treatments(missing).items()
    }


def read_impute(missing: Missing) -> Impute | None:
    """One model fills both kinds."""
    given = given_treatments(missing).values()
    if len(settings := {each for each in given if isinstance(each, Impute)}) > 1:
        raise DataError("gaps.two_models")
    return next(iter(settings), Impute() if "impute" in given else None)
