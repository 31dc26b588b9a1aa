"""All that one camera remembers, in one file of its state folder."""

import os
from pathlib import Path
from typing import Self

from edged.store.counts import Counts
from edged.store.crops import Crops
from edged.store.database import Database
from edged.store.labels import Labels
from edged.store.models import Models
from edged.store.notes import Clock, Notes
from edged.store.tracks import Tracks

FILE = "edged.sqlite"


class Store:
    """Any thread may use it, and several processes may have it open."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder = folder
        # Pictures of people and the web page's token are for the owner alone.
        if not (folder / FILE).exists():
            (folder / FILE).touch(mode=0o600)
            if os.geteuid() == 0:  # Root works for the folder's owner, such as the service.
                os.chown(folder / FILE, folder.stat().st_uid, folder.stat().st_gid)
        self.db = Database(folder / FILE)
        self.notes = Notes(self.db)
        self.clock = Clock(self.notes)
        self.crops = Crops(self.db)
        self.tracks = Tracks(self.db, self.notes, self.clock, self.crops)
        self.counts = Counts(self.db)
        self.labels = Labels(self.db, self.notes, self.counts)
        self.models = Models(self.db)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()
