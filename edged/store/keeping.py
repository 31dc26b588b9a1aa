"""Writes what a step of the pipeline has to store."""

from edged.learning.alike import signature
from edged.pipeline.step import Step
from edged.store.store import Store


def keep(store: Store, step: Step, epoch: float) -> None:
    """`epoch` is the Unix time of frame time 0."""
    with store.db.transaction():
        for began, record in step.records.values():
            pictures = [crop.pixels for crop in record.crops]
            store.tracks.save(record, epoch + began, signature(pictures) if pictures else None)
        for track, time, line, direction, label in step.crossed:
            store.counts.add(track, epoch + time, line, direction, label)
        for track in {*step.records, *(each.track for each in step.crossed)}:
            if row := store.tracks.get(track):
                store.counts.relabel(track, row["label"])
        if step.owed:
            store.tracks.settle(step.owed)
        for patch in step.patches:
            store.crops.add_patch(patch)
        for name, arrays in step.targets.items():
            store.models.save_target(name, arrays)
