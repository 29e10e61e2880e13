"""Take the README's picture in real JupyterLab."""

import tempfile
from pathlib import Path

from tests.browser.lab import chromium, jupyterlab

CODE = """
cities = fw.datasets.temperatures()
pca = fw.pca(cities, supplementary=["latitude", "longitude", "mean", "amplitude"])
explorer = fw.explore(pca, n_clusters=3, views=["rows", "circle"])
explorer
"""

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        jupyterlab(browser, folder) as notebook,
    ):
        notebook.show(CODE)
        page = notebook.page
        page.get_by_role("button", name="Oct", exact=True).click()
        page.mouse.move(0, 0)
        notebook.settle()
        box, strip = (page.locator(name).bounding_box() for name in (".fw-explorer", ".fw-strip"))
        height = strip["y"] + strip["height"] - box["y"] + 8
        clip = {"x": box["x"] - 6, "y": box["y"] - 2, "width": box["width"] + 9, "height": height}
        page.screenshot(path=Path(__file__).with_name("explorer.png"), clip=clip)
