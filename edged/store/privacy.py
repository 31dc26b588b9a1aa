"""A privacy mask also reaches the crops that were stored before it was drawn."""

import json
from collections.abc import Mapping

from edged.config.scene import Mask
from edged.nouns.box import Box
from edged.scene.masks import Masks
from edged.store.store import Store


def blank_stored_crops(store: Store, masks: Mapping[str, Mask]) -> bool:
    """Blank the private regions that are new since the last call. Returns whether any were."""
    painter, done = Masks(masks), store.notes.get("blanked", [])
    polygons = json.loads(json.dumps(painter.private))
    new = [polygon for polygon in polygons if polygon not in done]
    for polygon in new:
        xs, ys = zip(*polygon, strict=True)
        around = Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
        store.crops.repaint(around, painter.blank_crop)
    if polygons != done:
        store.notes.set("blanked", polygons)
        store.db.shed()
    return bool(new)
