"""Drives Firefox and WebKit by WebDriver, since Playwright only drives its own builds of them."""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection

import pytest

from tests.browser.lab import free_port, wait_for_port

PATIENCE = 120
"""In seconds. It is only spent on a failure."""


def find(*names):
    """The first of these programs on the PATH; the test is skipped if there is none."""
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not installed")


def firefox(port):
    options = {
        "binary": find("firefox-esr", "firefox"),
        "args": ["-headless"],
        "prefs": {"network.dns.disabled": True},
    }
    command = [find("geckodriver"), f"--port={port}", "--websocket-port=0"]
    return command, {"moz:firefoxOptions": options}


def webkit(port):
    driver = [find("WebKitWebDriver"), f"--port={port}"]
    return [
        find("xvfb-run"),
        "--auto-servernum",
        "--server-args=-screen 0 1400x1000x24",
        *driver,
    ], {}


class Browser:
    def __init__(self, port, capabilities):
        self.port, self.path = port, "/session"
        self.path += "/" + self.send("", capabilities={"alwaysMatch": capabilities})["sessionId"]
        self.send("/timeouts", script=1000 * PATIENCE)
        self.send("/window/rect", width=1400, height=1000)

    def send(self, command, method="POST", **body):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request(method, self.path + command, json.dumps(body) if body else None)
        with connection.getresponse() as response:
            value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value
        return value

    def value(self, expression):
        return self.send("/execute/sync", script=f"return {expression}", args=[])

    def until(self, expression):
        """Its value, once that is not empty."""
        deadline = time.monotonic() + PATIENCE
        while not (found := self.value(expression)):
            assert time.monotonic() < deadline, expression
            time.sleep(0.1)
        return found

    def drag(self, *points):
        """With one point, it is a click."""
        first, *others = ({"type": "pointerMove", "x": int(x), "y": int(y)} for x, y in points)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        steps = [first, down, *others, up]
        self.send("/actions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])


@contextmanager
def launched(kind, folder):
    """`kind` is `firefox` or `webkit`. The browser keeps its files in `folder`."""
    command, capabilities = kind(port := free_port())
    process = subprocess.Popen(
        command,
        env=os.environ | {"HOME": str(folder)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        wait_for_port(port, process)
        browser = Browser(port, capabilities)
        yield browser
        browser.send("", "DELETE")
    finally:
        os.killpg(process.pid, signal.SIGTERM)  # the driver, its browser and their screen
        process.wait(30)
