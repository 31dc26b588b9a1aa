"""A privacy mask also reaches the crops that were stored before it was drawn."""

from collections.abc import Mapping

from edged.config.scene import Mask
from edged.nouns.box import Box
from edged.scene.masks import Masks
from edged.store.store import Store


def _private(masks: Mapping[str, Mask]) -> dict[str, list[list[float]]]:
    """The corners of each private region, as they come back from JSON."""
    return {name: list(map(list, mask.points)) for name, mask in masks.items() if mask.privacy}


def unblanked(store: Store, masks: Mapping[str, Mask]) -> Masks:
    """The private regions that stored crops may still show."""
    done = store.notes.get("blanked", [])
    return Masks({name: masks[name] for name, it in _private(masks).items() if it not in done})


def blank_stored_crops(store: Store, masks: Mapping[str, Mask]) -> bool:
    """Blank the private regions that are new since the last call. Returns whether any were."""
    new, polygons = unblanked(store, masks), list(_private(masks).values())
    for polygon in new.private:
        xs, ys = zip(*polygon, strict=True)
        around = Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
        store.crops.repaint(around, new.blank_crop)
    if polygons != store.notes.get("blanked", []):
        store.notes.set("blanked", polygons)
        store.db.shed()
    return bool(new.private)
