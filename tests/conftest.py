"""Property tests draw the same examples on every run, and are never timed."""

import pytest
from hypothesis import HealthCheck, settings

import facto_widgets as fw

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def explore(caplog):
    """Opens explorers, closes them afterwards, and fails if one of them logged an error."""
    opened = []

    def open_explorer(*arguments, **options):
        opened.append(fw.explore(*arguments, **options))
        return opened[-1]

    yield open_explorer
    for explorer in opened:
        explorer.close()
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]


def pytest_make_parametrize_id(val, argname):
    """Archives hold the time of day, and both processes must collect the same names."""
    return argname if isinstance(val, bytes) else None
