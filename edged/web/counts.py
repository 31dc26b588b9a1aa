"""Crossings by the hours of the viewer's time zone, with how long each hour was observed."""

import csv
import io
import time
from collections import Counter
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from pydantic import Field

from edged.nouns.names import Name
from edged.nouns.observations import JUNK
from edged.plugins.hooks import Settings
from edged.store.counts import QUARTER

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon

MAX_DAYS = 92
HEADER = "hour", "time_zone", "seconds_observed", "line", "direction", "label", "count"
FORMULA = "=", "+", "-", "@"
"""A spreadsheet runs a cell that starts with one of these."""


class Period(Settings):
    zone: ZoneInfo = ZoneInfo("UTC")
    last: date | None = Field(None, ge=date(1971, 1, 1), le=date(2999, 1, 1))
    """Its last day. The default is today."""
    days: int = Field(1, ge=1, le=MAX_DAYS)
    line: Name | None = None

    def quarters(self) -> range:
        after = (self.last or datetime.now(self.zone).date()) + timedelta(1)
        midnights = (
            datetime.combine(day, datetime.min.time(), self.zone)
            for day in (after - timedelta(self.days), after)
        )
        return range(*(int(midnight.timestamp()) // QUARTER for midnight in midnights))


def hourly(daemon: "Daemon", period: Period) -> dict[str, Any]:
    """Each hour has its `counts` as line, direction, label and count, and the `seconds` of it that
    have passed. An hour that the clocks repeat comes twice, each with its own offset."""
    stored, quarters, now = daemon.store.counts, period.quarters(), time.time()
    observed = Counter(stored.observed(quarters.start, quarters.stop - 1))
    observed.update(daemon.recorder.observed.unstored())
    hours: dict[str, dict[str, Any]] = {}
    tallies: dict[int, Counter[tuple[str, str, str]]] = {}
    for quarter in quarters:
        local = datetime.fromtimestamp(quarter * QUARTER, period.zone)
        start = local.replace(minute=0).isoformat()
        if start not in hours:
            hours[start] = {"start": start, "seconds": 0, "observed": 0, "counts": Counter()}
        hour, passed = hours[start], min(max(now - quarter * QUARTER, 0), QUARTER)
        hour["seconds"] += passed
        hour["observed"] += observed[quarter]
        tallies[quarter] = hour["counts"]
    lines = set(daemon.config.lines)
    for quarter, line, direction, label, count in stored.tallies(quarters.start, quarters.stop - 1):
        lines.add(line)
        if label != JUNK and period.line in (None, line):
            tallies[quarter][line, direction, label] += count
    for hour in hours.values():
        hour["counts"] = [(*key, count) for key, count in sorted(hour["counts"].items())]
        hour["observed"] = round(min(hour["observed"], hour["seconds"]))
        hour["seconds"] = round(hour["seconds"])
    return {"zone": period.zone.key, "lines": sorted(lines), "hours": list(hours.values())}


def _as_text(name: str) -> str:
    return f"'{name}" if name.startswith(FORMULA) else name


def as_csv(counts: dict[str, Any]) -> str:
    """An hour without crossings has one row: of 0 if it was observed, and of no count if not."""
    file = io.StringIO()
    # Quoted, since a spreadsheet that splits at semicolons would find a formula inside a name.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(HEADER)
    for hour in counts["hours"]:
        nothing = [("", "", "", 0 if hour["observed"] else "")] if hour["seconds"] else []
        for line, direction, label, count in hour["counts"] or nothing:
            when = hour["start"], counts["zone"], hour["observed"]
            writer.writerow([*when, _as_text(line), direction, _as_text(label), count])
    return file.getvalue()
