"""Draw the gallery's pictures from the code on its page."""

import re
from pathlib import Path

PAGE = Path(__file__).with_name("gallery.md")

if __name__ == "__main__":
    text, names = PAGE.read_text("utf-8"), {}
    exec(re.findall(r"```python\n(.*?)```", text, re.S)[0], names)
    for path, line in re.findall(r"\]\((\S+\.png)\)\n\n```python\n(.*)", text):
        eval(line, names).savefig(PAGE.parent / path, dpi=96)
