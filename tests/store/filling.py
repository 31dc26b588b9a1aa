"""Makes tracks for a store, and folders of them."""

import cv2
import numpy as np

from edged import Box
from edged.nouns.records import Crop, TrackRecord

COLOURS = {"fox": (220, 90, 20), "van": (30, 60, 220), None: (90, 160, 90)}


def picture(label, seed):
    rng = np.random.default_rng(seed)
    pixels = rng.normal(COLOURS.get(label, (128, 128, 128)), 12, (40, 30, 3))
    pixels[:: 4 if label == "fox" else 9] /= 2
    return pixels.clip(0, 255).astype(np.uint8)


def add_track(store, label=None, place=Box(0.1, 0.1, 0.2, 0.2), **fields):  # noqa: B008
    id = store.tracks.next_id()
    crops = [Crop(picture(label, 10 * id + n), n / 2, place) for n in range(3)]
    store.tracks.save(TrackRecord(id, 1.0, crops=crops, **fields), 1_800_000_000 + id)
    if label:
        store.labels.give([id], label)
    return id


def write_track(folder, label, seed, suffix=".jpg"):
    folder.mkdir(parents=True)
    for n in range(3):
        data = cv2.imencode(suffix.lower(), picture(label, 10 * seed + n)[..., ::-1])[1]
        (folder / f"{n}{suffix}").write_bytes(data.tobytes())
    return folder
