"""Drives the pipeline over recorded frames, as fast as it can."""

from collections.abc import Iterable, Iterator

from edged.nouns.frame import Frame
from edged.pipeline.examiner import Examiner
from edged.pipeline.meter import Meter
from edged.pipeline.pipeline import Pipeline
from edged.pipeline.step import Answer, Step


def play_back(pipeline: Pipeline, frames: Iterable[Frame], meter: Meter) -> Iterator[Step]:
    """A step for each frame, then one that ends the tracks. Answers come a frame later."""
    examiner = Examiner(pipeline.kit.detector.part, pipeline.kit.recogniser, meter)
    answers: list[Answer] = []
    for frame in frames:
        step = pipeline.step(frame, answers)
        answers = [answer for answer in map(examiner.answer, step.requests) if answer]
        yield step
    pipeline.end_tracks()
    yield pipeline.drain()
