"""The example tables. Each function returns a fresh DataFrame; README.md here has the credits."""

from importlib.resources import files

import pandas as pd

NAMES = (
    "temperatures",
    "decathlon",
    "hair_eye",
    "children",
    "food",
    "tea",
    "wine",
    "mortality",
    "jobs",
)


def _load(name: str, index_col: int | None = 0) -> pd.DataFrame:
    with (files(__package__) / f"{name}.csv").open("rb") as file:
        return pd.read_csv(file, index_col=index_col)


def temperatures() -> pd.DataFrame:
    """Monthly mean temperatures of 15 French cities, 1931-1960, and four more columns.

    Coordinates are degrees and minutes. Quid 1986, as printed in Escofier and Pagès (2008).
    """
    return _load("temperatures")


def decathlon() -> pd.DataFrame:
    """41 results from two 2004 competitions. Agrocampus Rennes, through FactoMineR (GPL-2+)."""
    return _load("decathlon")


def hair_eye() -> pd.DataFrame:
    """Hair and eye colour of 313 women. Snee (1974), through R's ``HairEyeColor``."""
    return _load("hair_eye").rename_axis(columns="eyes")


def children() -> pd.DataFrame:
    """Words used about having children, by education and age.

    The last 4 rows and 3 columns are supplementary. Grangé and Lebart (1993), through FactoMineR
    (GPL-2+).
    """
    return _load("children")


def food() -> pd.DataFrame:
    """Six people's favourite foods. French Wikipedia's article on MCA."""
    return _load("food")


def tea() -> pd.DataFrame:
    """A survey of 300 tea drinkers: 18 habits, then age and 17 other answers.

    Agrocampus Rennes, through FactoMineR (GPL-2+).
    """
    ages = ["15-24", "25-34", "35-44", "45-59", "+60"]
    frequencies = ["1 to 2/week", "3 to 6/week", "1/day", "+2/day"]
    return _load("tea").astype(
        {
            "age_Q": pd.CategoricalDtype(ages, ordered=True),
            "frequency": pd.CategoricalDtype(frequencies, ordered=True),
        }
    )


def wine() -> pd.DataFrame:
    """21 Loire reds, with the mean scores of 36 tasters. See `wine_groups`.

    INRA Angers (Asselin and Morlat), through FactoMineR (GPL-2+).
    """
    return _load("wine")


def wine_groups() -> dict[str, list[str]]:
    """The groups of columns of `wine`; "origin" and "overall" are usually supplementary."""
    sizes = {"origin": 2, "rest": 5, "sight": 3, "shaken": 10, "taste": 9, "overall": 2}
    columns = iter(wine().columns)
    return {name: [next(columns) for _ in range(size)] for name, size in sizes.items()}


def mortality() -> pd.DataFrame:
    """Causes of death by age in France, 1979 and 2006. CépiDc, through FactoMineR (GPL-2+)."""
    return _load("mortality")


def jobs() -> pd.DataFrame:
    """French school leavers of 1973 by job, diploma and sex, in long form.

    INSEE and CEREQ, as printed in Escofier and Pagès (2008).
    """
    table = _load("jobs", index_col=None)
    return table.astype({"diploma": pd.CategoricalDtype(table["diploma"].unique(), ordered=True)})
