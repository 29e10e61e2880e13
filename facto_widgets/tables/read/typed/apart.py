"""Runs a reader in a process of its own, so that a library's crash does not end the kernel."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from facto_widgets.tables.read.outcome import FileError
from facto_widgets.tables.read.typed.stored import Stored

READY = b"ready"
"""What the process writes first, which tells a bad file from a Python that cannot start."""


def read_apart(read: Callable[..., Stored], *arguments: Any) -> Stored:
    done = subprocess.run(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        input=pickle.dumps(partial(read, *arguments)),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
    )
    _, ready, answer = done.stdout.partition(READY)
    if not ready:
        reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise FileError("typed.no_process", reason=reason or done.returncode)
    if done.returncode:
        raise ChildProcessError(done.returncode, done.stderr.decode(errors="replace"))
    match pickle.loads(answer):
        case Stored() as stored:
            return stored
        case message, doubt:
            error = FileError(message.key, **message.places)
            error.doubt = doubt
    raise error


def serve() -> None:
    read, output = pickle.load(sys.stdin.buffer), sys.stdout.buffer
    output.write(READY)
    output.flush()
    try:
        answer = read()
    except FileError as error:
        answer = error.message, error.doubt
    pickle.dump(answer, output)
