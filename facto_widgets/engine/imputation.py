"""Josse and Husson's regularised iterative imputation, of a coded table whose gaps hold NaN."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from facto_widgets.engine.arrays import Floats, Ints, Mask, ratio, slabs
from facto_widgets.engine.progress import report

TOLERANCE = 1e-6
"""The loop has settled when a turn moves the filled cells by this many deviations, on average."""
MOST_TURNS = 300
PLAIN_TURNS = 30
"""After these, each turn solves for the gaps of every row, which costs more but goes further."""
LONGEST_LEAP = 30
LEAST_NOISE = 1e-9


@dataclass(frozen=True)
class Weighting:
    """How the columns' weights follow from the table, since they change as it is filled."""

    of_columns: Callable[[Floats, Floats], Floats]
    """From their means and variances."""
    groups: list[slice]
    """Those to divide by their first eigenvalue, each after the ones that it holds."""
    starts: Ints
    """Where each variable's columns begin. They share their gaps."""
    rank: int
    flat_noise: bool
    """Whether the noise is the mean of the last eigenvalues, as in MCA."""

    def variable_of(self, width: int) -> Ints:
        return np.repeat(np.arange(len(self.starts)), np.diff([*self.starts, width]))


@dataclass(frozen=True)
class Model:
    """A row is rebuilt as ``means + (row − means) @ projector @ loadings``."""

    means: Floats
    projector: Floats
    loadings: Floats
    """Shrunk: each axis keeps only what it has above the noise."""
    weights: Floats

    @property
    def n_axes(self) -> int:
        return len(self.loadings)

    def rebuilt(self, table: Floats) -> Floats:
        return (table - self.means) @ self.projector @ self.loadings + self.means

    def fill(self, table: Floats, errors: Floats | float = 0.0) -> Floats:
        """Each gap takes the value that rebuilding its row gives back, plus its error.

        `errors` has a line for each row that has gaps.
        """
        filled, lacking, count = table.copy("K"), _lacking(table), self.n_axes
        gaps = np.isnan(some := table[lacking])
        known = np.where(gaps, errors, some - self.means)
        feedback = np.einsum("sj,jt->jts", self.loadings, self.projector).reshape(-1, count**2 or 1)
        factors = known @ self.projector
        for rows in slabs(len(some) if count else 0, count**2):
            system = np.eye(count) - (gaps[rows] @ feedback).reshape(-1, count, count)
            factors[rows] = np.linalg.solve(system, factors[rows, :, None])[..., 0]
        filled[lacking] = np.where(gaps, known + factors @ self.loadings + self.means, some)
        return filled


def _lacking(table: Floats) -> Ints:
    return np.flatnonzero(np.isnan(table).any(axis=1))


@dataclass(frozen=True)
class Gapped:
    """The active rows."""

    table: Floats
    row_weights: Floats
    size: float
    """How many individuals the rows stand for."""
    weighting: Weighting

    @property
    def most_axes(self) -> int:
        """One is always left for the noise."""
        return max(min(self.weighting.rank - 1, len(self.table) - 2, int(self.size) - 2), 0)

    @cached_property
    def gaps(self) -> Mask:
        return np.isnan(self.table)

    def solve(
        self, n_axes: int, start: Floats | None = None, tolerance: float = TOLERANCE
    ) -> tuple[Model, Floats] | None:
        """The model and the gaps' values, or None if they do not settle."""
        loop = _Loop(self, n_axes)
        values = np.zeros(len(loop.rows)) if start is None else start
        for turns in range(0, MOST_TURNS, 3):
            loop.is_exact = turns >= PLAIN_TURNS
            # Two turns show the direction, and the third starts further along it (SQUAREM).
            if (first := loop.turn(values)) is None or (second := loop.turn(first)) is None:
                return None
            if (moved := loop.norm(second - first)) <= tolerance:
                return loop.model, second
            if tolerance == TOLERANCE:
                report(min(max(np.log(moved) / np.log(tolerance), 0), 1))
            step, bend = first - values, second - 2 * first + values
            leap = min(max(loop.norm(step) / (loop.norm(bend) or 1), 1), LONGEST_LEAP)
            leapt = loop.turn(values + 2 * leap * step + leap**2 * bend)
            values = second if leapt is None else leapt
        return None


class _Loop:
    """Its table has each row times the root of its weight, so that products need no weights."""

    def __init__(self, gapped: Gapped, n_axes: int) -> None:
        self.gapped, self.n_axes, self.roots = gapped, n_axes, np.sqrt(gapped.row_weights)
        self.cells = np.flatnonzero(gapped.gaps)
        self.rows, self.columns = np.divmod(self.cells, gapped.table.shape[1])
        self.table = np.ascontiguousarray(gapped.table * self.roots[:, None])
        self.cell_roots, self.rebuilt = self.roots[self.rows], np.empty_like(self.table)
        self.model: Model
        self.is_exact = False
        self.units: Floats = np.empty(0)
        """What a change in each gap counts for."""

    def norm(self, changes: Floats) -> float:
        return float(np.sqrt((changes * changes) @ self.units))

    def turn(self, values: Floats) -> Floats | None:
        """The gaps' next values. None if a weight has stopped making sense."""
        table, roots, weighting = self.table, self.roots, self.gapped.weighting
        table.ravel()[self.cells] = values * self.cell_roots
        means = roots @ table
        spectrum = (
            _Wide(table - roots[:, None] * means)
            if table.shape[1] > len(table)
            else _Narrow(table.T @ table - means[:, None] * means)
        )
        weights = weighting.of_columns(means, spectrum.variances)
        if not 0 <= weights.min() <= weights.max() < np.inf:
            return None
        for group in weighting.groups:
            weights[group] /= np.linalg.eigvalsh(spectrum.product(weights, group))[-1]
        if not len(self.units):
            shares = self.cell_roots**2 / max((self.cell_roots**2).sum(), 1e-300)
            self.units = shares * ratio(1, spectrum.variances)[self.columns]
        eigenvalues, projector, loadings = spectrum.axes(weights, self.n_axes)
        loadings *= self._shrinkage(eigenvalues)[:, None]
        self.model = Model(means, projector, loadings, weights)
        if self.is_exact:
            return self.model.fill(self.gapped.table).ravel()[self.cells]
        np.matmul(table @ projector, loadings, out=self.rebuilt)
        offsets = means - means @ projector @ loadings
        return self.rebuilt.ravel()[self.cells] / self.cell_roots + offsets[self.columns]

    def _shrinkage(self, eigenvalues: Floats) -> Floats:
        """(λ − σ²) / λ², which also turns covariances with the factors into loadings."""
        n, q, count = self.gapped.size, self.gapped.weighting.rank, self.n_axes
        if not count:
            return np.empty(0)
        rest = max(eigenvalues[count:].sum(), 0)
        if self.gapped.weighting.flat_noise:
            noise = rest / (min(q, n - 1) - count)
        else:
            noise = n * q / min(q, n - 1) * rest / ((n - 1 - count) * (q - count))
        noise = max(min(noise, eigenvalues[count]), LEAST_NOISE * eigenvalues[0])
        kept = np.maximum(eigenvalues[:count], noise)
        return np.asarray((kept - noise) / kept**2)


@dataclass(frozen=True)
class _Narrow:
    covariances: Floats

    @property
    def variances(self) -> Floats:
        return self.covariances.diagonal()

    def product(self, weights: Floats, group: slice = slice(None)) -> Floats:
        roots = np.sqrt(weights[group])
        return self.covariances[group, group] * roots * roots[:, None]

    def axes(self, weights: Floats, count: int) -> tuple[Floats, Floats, Floats]:
        """Every eigenvalue; the projector on the first axes, and their covariances."""
        eigenvalues, vectors = np.linalg.eigh(self.product(weights))
        projector = vectors[:, ::-1][:, :count] * np.sqrt(weights)[:, None]
        return eigenvalues[::-1], projector, projector.T @ self.covariances


@dataclass(frozen=True)
class _Wide:
    """The same from the products between rows."""

    centred: Floats

    @cached_property
    def variances(self) -> Floats:
        return np.asarray(np.einsum("ij,ij->j", self.centred, self.centred))

    def product(self, weights: Floats, group: slice = slice(None)) -> Floats:
        """A group that is not wide itself has the same eigenvalues in its columns' products."""
        scaled = self.centred[:, group] * np.sqrt(weights[group])
        return scaled @ scaled.T if scaled.shape[1] > len(scaled) else scaled.T @ scaled

    def axes(self, weights: Floats, count: int) -> tuple[Floats, Floats, Floats]:
        eigenvalues, vectors = np.linalg.eigh(self.product(weights))
        roots = np.sqrt(np.maximum(eigenvalues[::-1][:count], 0))[:, None]
        along = vectors[:, ::-1][:, :count].T @ self.centred
        return eigenvalues[::-1], (ratio(along, roots) * weights).T, along * roots


def draws(
    gapped: Gapped, model: Model, table: Floats, random: np.random.Generator
) -> Iterator[Floats]:
    """Other ways to fill `table`, as likely as each other.

    The model is learnt again on reweighted rows, and each row then errs as another one does.
    """
    filled, gaps, count = model.fill(gapped.table), gapped.gaps, len(gapped.table)
    start, variables = filled[gaps], gapped.weighting.variable_of(table.shape[1])
    # The rows that the model was learnt on lie nearer to it than others do.
    residuals = (filled - model.rebuilt(filled)) * np.sqrt(
        (gapped.size + 1) / max(gapped.size - 1 - model.n_axes, 1)
    )
    donors = [np.flatnonzero(~gaps[:, first]) for first in gapped.weighting.starts]
    lacking = len(_lacking(table))
    while True:
        weights = gapped.row_weights * random.gamma(gapped.size / count, size=count)
        found = replace(gapped, row_weights=weights / weights.sum()).solve(
            model.n_axes, start, 1e-2
        )
        for _ in range(5):
            rows = random.choice(count, lacking, p=gapped.row_weights)
            spare = np.column_stack([random.choice(own, lacking) for own in donors])
            errors = np.take_along_axis(
                residuals, np.where(gaps[rows], spare[:, variables], rows[:, None]), axis=0
            )
            yield (found[0] if found else model).fill(table, errors)
