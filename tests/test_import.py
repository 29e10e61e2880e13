import subprocess
import sys

import facto_widgets as fw

HEAVY = {
    "anywidget",
    "bqplot",
    "ipywidgets",
    "IPython",
    "matplotlib",
    "scipy",
    "sklearn",
    "traitlets",
}


def test_importing_loads_no_widget_or_plotting_library_nor_scipy():
    code = "import sys, facto_widgets; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "facto_widgets" in loaded
    assert not HEAVY.intersection(loaded)


def test_every_public_name_is_there():
    assert [name for name in fw.__all__ if not hasattr(fw, name)] == []


def test_a_library_loaded_before_its_upgrade_asks_for_a_restart():
    code = """
import sys, types
sys.modules["ipywidgets"] = types.SimpleNamespace(__version__="7.7.1")
import facto_widgets as fw
print(fw.pca(fw.datasets.decathlon()).method)
fw.explore()
"""
    command = [sys.executable, "-X", "utf8", "-c", code]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    english, french = done.stderr.splitlines()[-2:]
    assert done.stdout == "pca\n"
    assert english.startswith("ImportError: Restart the kernel")
    assert french.startswith("Redémarrez le noyau")
    assert "ipywidgets 7.7.1" in english
