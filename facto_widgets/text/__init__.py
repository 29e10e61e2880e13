"""Everything that users read: the English and French catalogues, and safe markup."""

from facto_widgets.text.catalogue import (
    LANGUAGES,
    MISSING,
    NONE,
    DataError,
    Message,
    Speaker,
    check_choice,
    nearest,
)

__all__ = [
    "LANGUAGES",
    "MISSING",
    "NONE",
    "DataError",
    "Message",
    "Speaker",
    "check_choice",
    "nearest",
]
