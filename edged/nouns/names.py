"""What users may call things."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator

MAX_NAME = 64
"""Characters in a label, or in the name of a zone, line, mask or target."""


def tidy_name(text: str) -> str:
    """The one spelling of a name, however it was typed. Raises ValueError if it is no name."""
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not 0 < len(name) <= MAX_NAME:
        raise ValueError(f"a name has 1 to {MAX_NAME} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise ValueError("a name has no control characters")
    return name


Name = Annotated[str, AfterValidator(tidy_name)]
