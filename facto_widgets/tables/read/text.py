"""A text file as lines of cells."""

import csv
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from facto_widgets.tables.read.cells import SAMPLE, Cell, Line, is_number
from facto_widgets.tables.read.options import OLD_ENCODINGS, Options, refusal
from facto_widgets.text import DataError, Message

SEPARATORS = {
    "\t": "file.tabs",
    ";": "file.semicolons",
    "|": "file.bars",
    ",": "file.commas",
    " ": "file.spaces",
}
"""Those least likely to occur inside a cell come first."""
ENCODINGS = {
    "utf_8": "start.utf_8",
    "cp1252": "start.western",
    "mac_roman": "start.mac",
    "cp1250": "start.central",
    "cp1251": "start.cyrillic",
    "cp850": "start.dos",
    "utf_16": "start.utf_16",
}

_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")
_OTHER_FORMATS = {
    "PDF": rb"\s*%PDF",
    "HTML": rb"\s*<(!doctype|html|table)",
    "XML": rb"\s*<\?xml",
    "RTF": rb"\s*\{\\rtf",
    "JSON": rb'[\[\s]*\{\s*"',
    "SAS": rb"\0{12}\xc2\xea\x81\x60",
}
_EXCEL_HINT = re.compile(rb'"?sep=([^"\n][\x80-\xbf]*)"?.*')
_WRAPPED = re.compile(rb'"((?:[^"]|"")*)"')
_ODD = re.compile("[^\0-\x7fàâäáãåçéèêëíîïñóòôöõúùûüœæßÀÂÄÁÇÉÈÊÎÑÓÔÖÜŒ‘’“”«»°€–—…µ²\u00a0]")
_SNIFFED_BYTES = 200_000
_RUN = 500_000
"""Bytes few enough to stay in the processor's cache."""


def read_text(raw: bytes, options: Options) -> Iterator[Line]:
    for name, signature in _OTHER_FORMATS.items():
        if re.match(signature, raw[:4096].removeprefix(BOM_UTF8), re.I):
            raise DataError("file.other_format", name=name)
    text = _as_utf8(raw, options).removeprefix(BOM_UTF8)
    if len(_CONTROL.findall(top := text[:4096])) > len(top) / 25:
        raise refusal("file.not_text", "encoding", "utf_16")
    if BOM_UTF8[:1] in text:  # joined files keep each one's mark
        text = text.replace(BOM_UTF8, b"")
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    text = (text.replace(b"\0", b"") if b"\0" in text else text).rstrip(b"\x1a")
    if hint := _EXCEL_HINT.match(text):
        options.separator = options.separator or hint[1].decode()
        text = text[hint.end() :]
    text = _unwrapped(text, options)
    mark = options.separator = options.separator or _guess_separator(text, options)
    if mark == " ":
        text = text.replace(b"\t", b" ")
    elif b'"' in text:
        closing = rb'("(?<!"")(?:"")*)(?: |\xc2\xa0)+(?=%b)' % re.escape(mark.encode())
        text = re.sub(closing, rb"\1", text)
    return _split(text, mark, options)


def _split(text: bytes, mark: str, options: Options) -> Iterator[Line]:
    """The first, last and named lines one by one, and the others in runs while they are even."""
    named = [options.header or 0, *(options.skip or [])]
    start = max((x.end() for x in islice(re.finditer(b"\n", text), 2 * SAMPLE)), default=0)
    # A cell of several lines may straddle a cut.
    if mark == " " or not mark.isascii() or text.count(b'"', 0, start) % 2:
        start = 0
    yield from _lines(head := text[:start].split(b"\n"), 1, mark, options)
    number, last = len(head), max(0, len(text) - 5_000)
    while start and (end := text.rfind(b"\n", start, min(start + _RUN, last))) > 0:
        run = _in_one_piece(text[start:end], number, mark)
        if not run or any(0 <= line - number < run.rows for line in named):
            break
        yield run
        start, number = end + 1, number + run.rows
    yield from _lines(text[start:].split(b"\n"), number, mark, options)


def _in_one_piece(text: bytes, number: int, mark: str) -> Line | None:
    """These lines, if none is blank and each has as many cells."""
    if re.search(rb'\n[\s"%b]*\n' % re.escape(mark.encode()), b"\n" + text + b"\n"):
        return None
    signs = text.translate(None, bytes(set(range(256)) - set(f'{mark}"\n'.encode())))
    if b'"' in signs:
        signs = re.sub(rb'"[^"\n]*"', b"", signs.replace(b'""', b""))
    shape = signs.partition(b"\n")[0] + b"\n"
    rows = (len(signs) + 1) // len(shape)
    is_regular = b'"' not in shape and signs + b"\n" == shape * rows
    return Line(number, len(shape), text, mark, rows) if is_regular else None


def _lines(rows: list[bytes], start: int, mark: str, options: Options) -> Iterator[Line]:
    # Without strict, a quotation mark left open would swallow the lines after it.
    trimmed = (row.strip(b" ").decode() + "\n" for row in rows)
    reader, at = csv.reader(trimmed, delimiter=mark, skipinitialspace=True, strict=True), 0
    try:
        for cells in reader:
            own = _whole_rows(rows[at : reader.line_num], mark) if reader.line_num > at + 1 else {}
            if own and '"' in own[0]:
                options.note("file.ditto", line=start + at)
                yield from (Line(start + at + k, len(x), [*x], mark) for k, x in own.items())
            elif any(map(str.strip, cells)):
                if own:
                    options.doubt("file.rows_in_cell", None, line=start + at)
                text = rows[at].strip(b" ")
                content = text if reader.line_num == at + 1 else list[Cell](cells)
                line = Line(start + at, len(cells), content, mark)
                if line.number <= 2 * SAMPLE:  # those of a long file would fill the memory
                    line.cells = tuple(cells)
                yield line
            elif len(cells) > 1:
                options.empty_lines.append(start + at)
            at = reader.line_num
    except csv.Error:
        texts = rows[at].decode().split(mark)
        yield Line(start + at, len(texts), [*texts])  # for the refusal to show
        raise refusal("file.open_quote", "separator", line=start + at) from None


def _whole_rows(lines: list[bytes], mark: str) -> dict[int, list[str]]:
    """The lines between two quotation marks, if each looks like a row."""
    rows = {k: x.split(mark) for k, x in enumerate(map(bytes.decode, lines)) if x.strip(f" {mark}")}
    first, *others = ([is_number(cell) for cell in row] for row in rows.values())
    is_telling = mark != " " and (any(first) or (len(first) > 2 and mark != ","))
    is_even = others[-1] == first and all(len(row) == len(first) for row in others)
    return rows if is_telling and is_even else {}


def _as_utf8(raw: bytes, options: Options) -> bytes:
    from charset_normalizer import from_bytes

    if not raw:
        raise DataError("file.empty")
    if name := options.encoding:
        try:
            return raw.decode(name).encode()
        except UnicodeError as error:
            line = len(raw[: getattr(error, "start", 0) + 1].splitlines())
            raise refusal("file.wrong_encoding", "encoding", encoding=name, line=line) from None
    # Only Excel for Mac ends its lines with a bare carriage return.
    known = ["utf_8", "utf_16", "cp1252", *["mac_roman"] * (b"\n" not in raw[:9999])]
    if not (matches := from_bytes(raw, cp_isolation=known, threshold=1.0)):
        raise refusal("file.not_text", "encoding", *OLD_ENCODINGS[1:], "utf_16")
    # Bytes are seldom valid UTF-8 by chance, which a short file's ranking overlooks.
    best = max(matches, key=lambda x: (x.multi_byte_usage, -len(_ODD.findall(str(x), 0, 10**5))))
    name = options.encoding = best.encoding
    text, called = str(best), Message(ENCODINGS[name])
    sign = not name.startswith("utf") and (_ODD.search(text) or re.search(r"[^\0-~]", text))
    if not sign:
        options.note("file.encoding", encoding=called)
        return raw if name == "utf_8" else text.encode()
    around = re.findall(r"[^\0-@|]+", text[max(0, sign.start() - 30) : sign.start() + 30])
    word = next(word for word in around if sign[0] in word)
    others = (x for x in OLD_ENCODINGS if x != name)
    slight = not _ODD.match(sign[0]) or len(word) == 1
    options.doubt("file.accents", "encoding", *others, slight=slight, encoding=called, word=word)
    return text.encode()


def _first_lines(text: bytes) -> list[str]:
    """With each quoted cell replaced by a letter."""
    start = text[:_SNIFFED_BYTES].decode(errors="ignore")
    lines = re.sub(r'(?<![^\s,;|])"(?:[^"]|"")*"', "x", start).split("\n")
    if len(text) > _SNIFFED_BYTES and len(lines) > 2:
        lines.pop()
    return list(islice(filter(str.strip, lines), SAMPLE))


def _unwrapped(text: bytes, options: Options) -> bytes:
    """Excel quotes whole lines when it saves a file that it had read as one column."""
    rows = [row for row in text[:_SNIFFED_BYTES].split(b"\n", 20)[:-1] if row]
    quoted = [row for row in rows if b'"' in row]
    if not quoted or not all(map(_WRAPPED.fullmatch, quoted)):
        return text
    inner = re.sub(rb'(?m)^"(.*)"$', lambda row: row[1].replace(b'""', b'"'), text)
    lines = _first_lines(inner)
    if (quoted == rows or b'""' in b"".join(quoted)) and any(
        len({line.count(mark) for line in lines[1:]}) == 1 and mark in lines[0] and mark in lines[1]
        for mark in options.separator or "\t;|,"
    ):
        options.note("file.wrapped")
        return inner
    return text


def _guess_separator(text: bytes, options: Options) -> str:
    """`csv.Sniffer` is misled by titles, decimal commas and runs of spaces."""
    lines = _first_lines(text)
    lines = [line for line in lines if not line.startswith("# ")] or lines
    best, best_split, best_regular, best_numbers = "", set[int](), 0, 0
    for mark in SEPARATORS:
        rows = [re.findall(r"[^ \t]+", x) if mark == " " else x.split(mark) for x in lines]
        widths, count = [len(row) for row in rows], len(rows)
        split = {position for position, width in enumerate(widths) if width > 1}
        # Titles may outnumber the rows of a small table, but they do not end the file.
        if not split or (2 * len(split) <= count and not {count - 2, count - 1} <= split):
            continue
        width, regular = Counter(widths[position] for position in sorted(split)).most_common(1)[0]
        if widths[0] == 1 and width == 2 and (mark == " " or all(map(is_number, lines[1:]))):
            continue
        above = widths.index(width) - 1
        regular += above in split and widths[above] == width - 1
        numbers = sum(is_number(cell) for row in rows[count // 2 :][-40:] for cell in row[:30])
        # Spaces split titles and names so readily that they must also bring out more numbers,
        # or as many as commas do by cutting decimals off.
        needed = best_numbers + (mark == " " and not (best == "," and best_numbers))
        if not best or (split >= best_split and regular > best_regular and numbers >= needed):
            best, best_split, best_regular, best_numbers = mark, split, regular, numbers
    if best:
        options.note("file.separator", separator=Message(SEPARATORS[best]))
    else:
        options.doubt("file.no_separator", "separator")
    return best or "\t"
