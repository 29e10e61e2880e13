import ast
import re
from pathlib import Path
from string import Formatter

import facto_widgets
from facto_widgets.text import LANGUAGES
from facto_widgets.text.catalogue import entries

PACKAGE = Path(facto_widgets.__file__).parent
TOPICS = [path.stem for path in (PACKAGE / "text").glob("*.toml")]
ENTRIES = {f"{topic}.{name}": texts for topic in TOPICS for name, texts in entries(topic).items()}
NODES = [n for path in PACKAGE.rglob("*.py") for n in ast.walk(ast.parse(path.read_text("utf-8")))]
KEY = re.compile(rf"({'|'.join(TOPICS)})\.\w*")
PIECES = [n.values for n in NODES if isinstance(n, ast.JoinedStr)]
IN_PIECES = {id(piece) for pieces in PIECES for piece in pieces}
STRINGS = {
    node.value
    for node in NODES
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and id(node) not in IN_PIECES
}


def places(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_both_languages_have_every_entry_with_the_same_places():
    assert not [key for key, texts in ENTRIES.items() if set(texts) != set(LANGUAGES)]
    assert not [key for key, texts in ENTRIES.items() if places(texts["en"]) != places(texts["fr"])]


def test_every_key_in_the_code_exists():
    keys = set(filter(KEY.fullmatch, STRINGS)) - set(facto_widgets._LAZY.values())
    assert len(keys) > 300
    assert not keys - ENTRIES.keys()


def test_calls_fill_every_place():
    for call in (node for node in NODES if isinstance(node, ast.Call) and node.args):
        key, given = getattr(call.args[0], "value", None), {word.arg for word in call.keywords}
        speaks = ast.unparse(call.func).endswith(("say", "Message", "DataError"))
        if speaks and key in ENTRIES and None not in given:
            assert places(ENTRIES[key]["en"]) <= given, key


def test_no_entry_is_unused():
    """A key is written whole, or is put together from names that the code holds."""
    names = {*STRINGS, *(getattr(node, "name", "") for node in NODES), "none", "y"} - {"", None}
    word = "|".join(re.escape(name) for name in names if re.fullmatch(r"[\w.]+", name))
    shapes = {
        "".join(re.escape(x.value) if isinstance(x, ast.Constant) else r"(\w*?)" for x in pieces)
        for pieces in PIECES
        if pieces and KEY.match(str(getattr(pieces[0], "value", "")))
    }
    known = re.compile(rf"({word})?(_?({word}))?")

    def used(key):
        return key in STRINGS or any(
            (match := re.fullmatch(shape, key)) and all(map(known.fullmatch, match.groups()))
            for shape in shapes
        )

    assert not [
        key
        for key in ENTRIES
        if not (used(key) or used(re.sub("_(tip|brief|question|at_start|in_explorer)$", "", key)))
    ]
