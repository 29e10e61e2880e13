"""Drives a real Jupyter server, on loopback only, with Chromium."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

FLAGS = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},
}
FOLDERS = "CONFIG_DIR", "DATA_DIR", "RUNTIME_DIR"
PANEL = "window.jupyterapp.shell.currentWidget"


@contextmanager
def chromium(offline=True):
    """The Chromium named by $CHROMIUM or found on the PATH, or else Playwright's own."""
    path = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path, args=FLAGS + [LOOPBACK_ONLY] * offline
        )
        yield browser
        browser.close()


def write_notebook(path, *cells):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in cells])
    notebook.metadata.kernelspec = {
        "name": "python3",
        "display_name": "Python 3",
        "language": "python",
    }
    nbformat.write(notebook, path)


@contextmanager
def server(folder, kind="lab"):
    """Serve `folder` with JupyterLab and Notebook, Voilà, or as static files."""
    port = free_port()
    token, private = secrets.token_hex(16), Path(folder, ".private")
    environment = os.environ | {f"JUPYTER_{name}": str(private / name) for name in FOLDERS}
    environment |= {
        "IPYTHONDIR": str(private / "ipython"),
        "JUPYTERLAB_SETTINGS_DIR": str(private / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(private / "workspaces"),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    for name, values in SETTINGS.items() if kind == "lab" else ():
        file = private / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    command = {
        "lab": [
            *("jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
            f"--IdentityProvider.token={token}",
            "--LabApp.expose_app_in_browser=True",
            "--JupyterNotebookApp.expose_app_in_browser=True",
            "--LabApp.extension_manager=readonly",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ],
        "voila": [
            "voila",
            "--no-browser",
            "--Voila.ip=127.0.0.1",
            f"--port={port}",
            f"--token={token}",
        ],
        "static": ["http.server", "--bind", "127.0.0.1", str(port)],
    }[kind]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(
        [sys.executable, "-m", *command], cwd=folder, env=environment, **quiet
    )
    try:
        wait_for_port(port, process)
        yield (
            lambda path: f"http://127.0.0.1:{port}/{path}{'&' if '?' in path else '?'}token={token}"
        )
    finally:
        process.terminate()
        process.wait(30)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_port(port, process):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise RuntimeError("The server did not start")


class Notebook:
    """One page with one live kernel."""

    def __init__(self, browser, address, size=(1366, 768), timeout=120):
        self.page = page = browser.new_context(
            viewport={"width": size[0], "height": size[1]}
        ).new_page()
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(str(error.stack or error)[:600]))
        page.on(
            "console", lambda line: line.type == "error" and self.errors.append(line.text[:600])
        )
        page.set_default_timeout(timeout * 1000)
        page.goto(address)
        self.connect()
        page.evaluate("() => jupyterapp.shell.collapseLeft?.()")
        self.run("import facto_widgets as fw" if "/lab/index.html" not in address else "")
        self.errors.clear()

    def connect(self):
        """Wait for the page to have started, and for its kernel."""
        self.page.wait_for_function(
            """() => {
                const panel = window.jupyterapp?.shell.currentWidget;
                const kernel = panel?.sessionContext?.session?.kernel;
                return kernel?.connectionStatus === "connected" && kernel.status === "idle";
            }"""
        )
        self.page.evaluate("async () => { await jupyterapp.restored }")

    def reload(self):
        self.page.reload()
        self.connect()

    def show(self, code):
        """Run `code` in the first cell, and wait for its figures to rest."""
        self.start(code)
        self.page.locator(".jp-OutputArea-output :is(.fw-panel, .bqplot) *").first.wait_for(
            state="attached"
        )
        self.page.wait_for_function(
            "() => !document.querySelector('.fw-map:not(:has(.fw-labels))')"
        )
        self.settle()

    def start(self, code):
        """Run `code` in the first cell, as a user would."""
        failures = self.page.evaluate(
            f"""async code => {{
                const notebook = {PANEL}.content, cell = notebook.widgets[0];
                notebook.activeCellIndex = 0;
                cell.model.sharedModel.setSource(code);
                cell.inputHidden = true;
                await jupyterapp.commands.execute("notebook:run-cell");
                return cell.model.outputs.toJSON().filter(output => output.output_type === "error");
            }}""",
            code,
        )
        assert not failures, "\n".join(failures[0]["traceback"])

    def run(self, code):
        """Run `code` in the kernel, outside any cell; give what it prints."""
        reply, printed = self.page.evaluate(
            f"""async code => {{
                let printed = "";
                const kernel = {PANEL}.sessionContext.session.kernel;
                const future = kernel.requestExecute({{code, stop_on_error: false}});
                future.onIOPub = ({{content}}) => {{
                    if (content.name === "stdout") printed += content.text;
                }};
                return [(await future.done).content, printed];
            }}""",
            code,
        )
        assert reply["status"] == "ok", "\n".join(reply.get("traceback", []))
        return printed

    def value(self, expression):
        """The kernel's value of an expression, once it has dealt with every click."""
        return json.loads(self.text(expression))

    def text(self, expression):
        """The same, as JSON."""
        self.idle()
        return self.run(f"import json; print(json.dumps(({expression}), default=str))")

    def idle(self):
        self.page.wait_for_function("() => !document.querySelector('.fw-busy, .fw-behind')")

    def settle(self, quiet=400):
        """Wait until nothing has moved for a while: bqplot lays figures out after 300 ms."""
        self.idle()
        self.page.evaluate(
            """quiet => new Promise(done => {
                let timer;
                const arm = () => {
                    clearTimeout(timer);
                    timer = setTimeout(() => { watcher.disconnect(); done() }, quiet);
                };
                const watcher = new MutationObserver(arm);
                for (const output of document.querySelectorAll(".jp-OutputArea"))
                    watcher.observe(output, {subtree: true, childList: true, attributes: true});
                arm();
            })""",
            quiet,
        )

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
            [name, arguments],
        )

    def theme(self, name):
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.wait_for_function(
            """name => document.body.dataset.jpThemeName.endsWith(name)
                && !document.querySelector("#jupyterlab-splash")""",
            arg=name,
        )


@contextmanager
def jupyterlab(browser, folder, **options):
    write_notebook(Path(folder, "test.ipynb"), "")
    with server(folder) as address:
        notebook = Notebook(browser, address("lab/tree/test.ipynb"), **options)
        notebook.address = address
        yield notebook
        notebook.page.context.close()
