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
