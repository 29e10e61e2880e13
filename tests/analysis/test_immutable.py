"""No array that an analysis hands out can change it."""

import pickle

import numpy as np
import pytest

import facto_widgets as fw
from facto_widgets.analysis.result import CLOUDS
from tests.analysis.cases import METHODS, random_table


@pytest.mark.parametrize("name", METHODS)
def test_shared_arrays_are_read_only(name):
    fitted = METHODS[name](random_table())
    for analysis in (fitted, fitted.flip(1), pickle.loads(pickle.dumps(fitted))):
        clouds = [analysis.cloud(cloud) for cloud in CLOUDS]
        shared = [x for cloud in clouds for x in vars(cloud).values() if isinstance(x, np.ndarray)]
        shared += [x for cloud in clouds for x in (cloud.is_active, cloud.squared_distances)]
        assert not any(array.flags.writeable for array in shared)
        with pytest.raises(ValueError, match="read-only"):
            analysis.rows.positions[0] = 0
        coordinates = analysis.rows.coordinates
        coordinates.iloc[:] = 0
        assert analysis.rows.positions.any()


def test_later_edits_to_an_array_do_not_reach_its_analysis():
    values = np.random.default_rng(0).normal(size=(9, 3))
    analysis, before = fw.pca(values), values.copy()
    values[0] = 0
    assert (analysis.completed.to_numpy() == before).all()


def test_edits_to_the_table_or_to_a_result_change_nothing():
    data = fw.datasets.temperatures().iloc[:, :12].copy()
    analysis = fw.pca(data)
    classes = fw.cluster(analysis, 3)

    def results():
        rows = analysis.rows
        return [analysis.completed, rows.weight, rows.active, classes.labels, classes.gains]

    expected = [result.copy() for result in results()]
    for result in (data, *results()):
        result.iloc[0] = result.iloc[-1]
    assert all(new.equals(old) for new, old in zip(results(), expected, strict=True))
