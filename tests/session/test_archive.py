import io
import json
import random
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pytest

from facto_widgets.session.saved import archive
from facto_widgets.session.saved.archive import MANIFEST, is_saved, pack, unpack
from facto_widgets.tables.calls import Call
from facto_widgets.text import DataError, Message

TABLE = pd.DataFrame(
    {
        "x": np.arange(70) / 7,
        "name": list("abcdefg") * 10,
        "class": pd.cut(np.arange(70), 3),
        "count": pd.array([1, None] * 35, "Int8"),
        "day": pd.date_range("2020", periods=70, tz="Europe/Paris"),
    }
)
CHOICES = {"steps": [Call("pca", (), {"scale": False})], (1, 2): Message("word.missing")}
CONTENT = pack(CHOICES, TABLE)
with zipfile.ZipFile(io.BytesIO(CONTENT)) as opened:
    MEMBERS = {name: opened.read(name) for name in opened.namelist()}


def zipped(changes, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as file:
        for name, content in (MEMBERS | changes).items():
            file.writestr(name, content)
    return buffer.getvalue()


def declaring(content, name, size):
    """The same zip, whose directory gives this size for a member."""
    place = content.rindex(name.encode()) - 22
    return content[:place] + size.to_bytes(4, "little") + content[place + 4 :]


def cause(content):
    try:
        unpack(content)
    except DataError as error:
        return error.message.key.removeprefix("saved.")
    return None


def test_choices_and_several_tables_come_back():
    choices, tables = unpack(pack(CHOICES, {2020: TABLE, ("a", 1): TABLE[:3]}))
    assert repr(choices) == repr(CHOICES)
    assert list(tables) == [2020, ("a", 1)]
    pd.testing.assert_frame_equal(tables[2020], TABLE)


def test_saving_what_was_opened_gives_the_same_bytes():
    assert pack(*unpack(CONTENT)) == CONTENT


def test_other_programs_can_read_the_members():
    assert json.loads(MEMBERS[MANIFEST])["version"] == 1
    assert np.array_equal(np.load(io.BytesIO(MEMBERS["1.npy"]), allow_pickle=False), TABLE["x"])


def test_a_saved_file_is_told_by_its_content():
    workbook = io.BytesIO()
    TABLE[["x"]].to_excel(workbook)
    assert is_saved(CONTENT[:50])
    for other in (b"", TABLE.to_csv().encode(), workbook.getvalue()):
        assert not is_saved(other)
        assert cause(other) == "not_saved"


def test_a_truncated_file_is_refused():
    assert {cause(CONTENT[:end]) for end in range(50, len(CONTENT), 7)} == {"damaged"}


def test_a_newer_file_is_refused_whatever_it_holds():
    assert cause(zipped({MANIFEST: '{"version": 2}'})) == "newer"


@pytest.mark.parametrize(
    "manifest",
    ["", "[]", "[" * 10**5, "9" * 10**5, '{"version": 1, "choices": {}, "data": 3}'],
    ids=len,
)
def test_a_bad_manifest_is_refused(manifest):
    assert cause(zipped({MANIFEST: manifest})) == "damaged"


@pytest.mark.parametrize("change", [{"shape": (10**12,)}, {"descr": "|O"}, {"descr": "<U2"}])
def test_an_array_whose_header_lies_is_refused(change):
    file = io.BytesIO()
    header = {"descr": "<f8", "fortran_order": False, "shape": (70,)}
    np.lib.format.write_array_header_1_0(file, header | change)
    assert cause(zipped({"1.npy": file.getvalue() + bytes(560)})) == "damaged"


def test_sizes_are_checked_before_inflating():
    assert cause(declaring(CONTENT, "1.npy", 2**31)) == "too_large"
    assert cause(declaring(CONTENT, MANIFEST, 2**30)) == "too_many_values"
    understated = declaring(zipped({"1.npy": bytes(20_000_000)}), "1.npy", 100)
    tracemalloc.start()
    found, (_, peak) = cause(understated), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found == "damaged"
    assert peak < 2_000_000


@pytest.mark.parametrize(
    "limit",
    ["MAX_FILE_BYTES", "MAX_BYTES", "MAX_MANIFEST_BYTES", "MAX_MANIFEST_VALUES", "MAX_MEMBERS"],
)
def test_what_could_not_be_opened_is_not_written(limit, monkeypatch):
    monkeypatch.setattr(archive, limit, 3)
    assert cause(CONTENT) in ("file_too_large", "too_large", "too_many_values")
    with pytest.raises(DataError, match="Nothing was saved"):
        pack(CHOICES, TABLE)


def test_a_changed_byte_is_refused_or_changes_nothing():
    draw = random.Random(0)
    for _ in range(400):
        content = bytearray(CONTENT)
        content[draw.randrange(len(content))] ^= draw.randrange(1, 256)
        assert cause(bytes(content)) or pack(*unpack(bytes(content))) == CONTENT


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def test_a_changed_manifest_is_refused_or_gives_a_sound_table():
    draw, causes = random.Random(0), set()
    for _ in range(600):
        manifest = json.loads(MEMBERS[MANIFEST])
        (node, key), (other, name) = draw.sample(list(places(manifest)), 2)
        moved = json.loads(json.dumps(other[name]))
        node[key] = draw.choice([moved, moved, None, -1, 10**15, "", [], {}, 0.5, True])
        content = zipped({MANIFEST: json.dumps(manifest)}, zipfile.ZIP_STORED)
        causes.add(found := cause(content))
        if not found and isinstance(table := unpack(content)[1], pd.DataFrame):
            assert table.to_numpy(object).shape == TABLE.shape
    assert {None, "damaged"} < causes
