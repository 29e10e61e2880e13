"""A group is known by its path from the top."""

from facto_widgets.tables.labels import Label
from facto_widgets.text import DataError, nearest

Path = tuple[Label, ...]


def group_label(path: Path) -> Label:
    """How results name a group: its own name at the top level, and "parent/child" below."""
    return path[0] if len(path) == 1 else "/".join(map(str, path))


def find_path(paths: list[Path], name: Label) -> Path:
    """A group, from its path, its label, or its own name if no other group shares that."""
    exact = [path for path in paths if name in (path, group_label(path))]
    found = exact or [path for path in paths if path[-1] == name]
    labels = [group_label(path) for path in found or paths]
    if len(found) > 1:
        raise DataError("error.ambiguous_group", group=name, groups=labels)
    if not found:
        raise DataError("error.unknown_group", group=name, hint=nearest(name, labels))
    return found[0]
