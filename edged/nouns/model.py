"""A trained classifier at rest."""

from dataclasses import dataclass

from edged.nouns.arrays import Arrays
from edged.nouns.observations import Category


@dataclass(frozen=True, eq=False)
class Model:
    classifier: str
    """The name of the plugin that reads `arrays`."""
    classes: tuple[str, ...]
    """The label of each column of the classifier's scores."""
    categories: tuple[Category, ...]
    """The category of each class."""
    arrays: Arrays
    version: int = 0
    """The store's number for it; 0 until it is stored."""
