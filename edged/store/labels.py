"""What users do to labels."""

from collections.abc import Sequence

from edged.errors import EdgedError
from edged.nouns.observations import JUNK, UNKNOWN
from edged.store.counts import Counts
from edged.store.database import Database
from edged.store.notes import Notes

MAX_CLASSES = 100
"""Far more than a light head can tell apart from a few tracks each."""


class Labels:
    def __init__(self, db: Database, notes: Notes, counts: Counts) -> None:
        self._db, self._notes, self._counts = db, notes, counts

    def revision(self) -> int:
        """A number that rises whenever users' labels change."""
        return int(self._notes.get("labels", 0))

    def classes(self) -> dict[str, int]:
        """How many tracks users have given each label."""
        sql = "SELECT user_label, count(*) FROM tracks WHERE user_label IS NOT NULL GROUP BY 1"
        return dict(self._db.run(sql).fetchall())

    def spelling(self, label: str) -> str | None:
        """The label as it is stored: "Fox" is the class "fox" if that exists. None for unknown."""
        return self.spellings([label])[label]

    def spellings(self, labels: Sequence[str]) -> dict[str, str | None]:
        """The same for labels that are to be given together."""
        old = {each.casefold(): each for each in [*self.classes(), JUNK, UNKNOWN]}
        known = {each.casefold(): each for each in reversed(labels)} | old
        if len(known) > len(old) and len(known.keys() - {JUNK, UNKNOWN}) > MAX_CLASSES:
            raise EdgedError(f"that would make over {MAX_CLASSES} classes: merge or forget some")
        return {it: None if it.casefold() == UNKNOWN else known[it.casefold()] for it in labels}

    def give(self, tracks: Sequence[int], label: str | None) -> None:
        """Set the user's label of these tracks, or with None take it back."""
        with self._db.transaction():
            for track in tracks:
                sql = "UPDATE tracks SET user_label = ?, added = 0 WHERE id = ? RETURNING label"
                shown = self._db.value(sql, [label, track])
                if shown is None:
                    raise EdgedError(f"there is no track {track}")
                self._counts.relabel(track, shown)
            self._notes.raise_by("labels")

    def rename(self, label: str, to: str) -> None:
        with self._db.transaction():
            for column in "user_label", "seen_label", "learned_label", "guess_label":
                self._db.run(f"UPDATE tracks SET {column} = ? WHERE {column} = ?", [to, label])
            self._notes.raise_by("labels")
            self._counts.rename(label, to)

    def tracks_of(self, label: str) -> list[int]:
        """The tracks that users gave this label."""
        sql = "SELECT id FROM tracks WHERE user_label = ?"
        return [track for (track,) in self._db.run(sql, [label])]

    def forget(self, tracks: Sequence[int], label: str | None = None) -> int:
        """Delete tracks with their crops and features, and what was guessed to be `label`."""
        with self._db.transaction():
            gone = sum(
                self._db.run("DELETE FROM tracks WHERE id = ?", [track]).rowcount
                for track in tracks
            )
            self._db.run(
                "UPDATE tracks SET learned_label = NULL, learned_score = NULL, "
                "seen_label = coalesce(pretrained_label, ?) WHERE learned_label = ?",
                [UNKNOWN, label],
            )
            self._db.run(
                "UPDATE tracks SET guess_label = NULL, added = 0 WHERE guess_label = ?", [label]
            )
            self._notes.raise_by("labels")
        self._db.shed()
        return gone
