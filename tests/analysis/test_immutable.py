"""No array that an analysis hands out can change it."""

import pickle

import numpy as np
import pytest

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
