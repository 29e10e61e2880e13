import pytest

import facto_widgets as fw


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
