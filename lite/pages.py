"""The front page, and what JupyterLite's own pages gain."""

import json
import re
import shutil
import tomllib
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, urlencode

from facto_widgets.text import LANGUAGES
from facto_widgets.text.markup import Element, tag
from lite.pictures import pictures
from lite.tools import ROOT

SCRIPTS = ROOT / "js" / "lite"
ASSETS = "facto"
APPS = ("lab", "notebooks", "consoles", "repl")
WORDS = tomllib.loads((ROOT / "lite" / "words.toml").read_text("utf-8"))
CONFIGURATION = (
    '<script id="jupyter-config-data" type="application/json" data-jupyter-lite-root=".">'
    "{}</script>"
)
"""Each of JupyterLite's pages reads this from the front page."""


def add_pages(site: Path, published: list[Path]) -> None:
    shutil.copytree(SCRIPTS, site / ASSETS, ignore=shutil.ignore_patterns("start.js"))
    stems = {path.stem for path in published}
    for lesson, picture in pictures():
        if lesson in stems:
            (site / ASSETS / f"{lesson}.png").write_bytes(picture)
    (site / "index.html").write_text(_front_page(site, published), "utf-8")
    added = (
        f'<script id="fw-words" type="application/json">{json.dumps(WORDS)}</script>'
        f'<link rel="stylesheet" href="../{ASSETS}/page.css">'
        f'<script type="module" src="../{ASSETS}/page.js"></script></head>'
    )
    for page in (site / app / "index.html" for app in APPS):
        page.write_text(page.read_text("utf-8").replace("</head>", added, 1), "utf-8")


def _front_page(site: Path, published: list[Path]) -> str:
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f'<title>facto_widgets</title>{CONFIGURATION}<link rel="icon" href="icon-120x120.png">'
        f'<link rel="stylesheet" href="{ASSETS}/front.css">'
        f'<script type="module" src="{ASSETS}/front.js"></script>'
    )
    body = tag("body", (_main(site, published, language) for language in LANGUAGES)).html()
    return f'<!doctype html><html lang="en"><head>{head}</head>{body}</html>'


def _main(site: Path, published: list[Path], language: str) -> Element:
    say = {key: texts[language] for key, texts in WORDS.items()}
    (other,) = set(LANGUAGES) - {language}
    own = [path for path in published if path.parts[0] != other]

    def explore(path: str) -> str:
        return f"repl/index.html?{urlencode({'explore': path, 'language': language})}"

    lessons = [_lesson(site, path, language) for path in own if path.suffix == ".ipynb"]
    saved = [
        tag("li", tag("a", tag("span", path.stem), href=explore(path.as_posix())))
        for path in own
        if path.suffix == ".facto"
    ]
    switch = tag("a", WORDS["language"][other], href=f"?language={other}", hreflang=other)
    return tag(
        "main",
        tag("header", tag("h1", say["title"]), switch),
        tag("p", say["about"]),
        tag("div.own", tag("a", say["own_file"], href=explore("")), tag("p", say["private"])),
        (
            [tag("h2", say[name]), tag("ul", items)]
            for name, items in (("lessons", lessons), ("explorations", saved))
            if items
        ),
        tag("p", tag("a", say["lab"], href="lab/index.html")),
        lang=language,
    )


def _lesson(site: Path, path: Path, language: str) -> Element:
    title = next(_headings(site / "files" / path), path.stem)
    picture = f"{ASSETS}/{path.stem}.png"
    image = tag("img", src=quote(picture), alt="") if (site / picture).exists() else None
    query = urlencode({"path": path.as_posix(), "language": language, "run": 1}, quote_via=quote)
    return tag("li", tag("a", image, tag("span", title), href=f"notebooks/index.html?{query}"))


def _headings(notebook: Path) -> Iterator[str]:
    for cell in json.loads(notebook.read_bytes())["cells"]:
        if cell["cell_type"] == "markdown":
            yield from re.findall(r"(?m)^# +(.+)", "".join(cell["source"]))
