"""`none`: tracking on motion alone."""

from edged import Detection, Detector, Factory, Image, Settings, hookimpl


class NoDetector(Detector):
    side = 0

    def detect(self, image: Image) -> list[Detection]:
        return []


@hookimpl
def edged_factories() -> list[Factory[Settings]]:
    summary = "No looks: things are tracked on motion alone"
    return [Factory("detector", "none", summary, Settings, lambda *_: NoDetector(), rank=0)]
