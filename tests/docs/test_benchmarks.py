import inspect

import facto_widgets as fw
from benchmarks import features
from benchmarks.cases import cases


def test_every_public_function_is_timed():
    timed = {name for entry in features.FUNCTIONS for name in entry.split(", ")}
    assert {name for name in fw.__all__ if inspect.isfunction(getattr(fw, name))} <= timed


def test_every_entry_runs(monkeypatch):
    monkeypatch.setattr("benchmarks.timing.ENOUGH", 1e-9)
    case = cases()["decathlon"]
    assert all(features.milliseconds(x, case) != "–" for x in features.FUNCTIONS.values())
