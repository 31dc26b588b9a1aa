"""Scores tracks against MOTChallenge ground truth with TrackEval.

A row is `frame, id, x, y, w, h`, with frames from 1; further columns are ignored.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from trackeval.metrics import CLEAR, HOTA, Identity

from edged import overlaps


def read_truth(path: Path) -> NDArray[np.float64]:
    """The rows of a `gt.txt` that are scored."""
    rows = np.loadtxt(path, delimiter=",", ndmin=2)
    return rows[rows[:, 6] != 0, :6]


def score(
    truth: Path | ArrayLike, rows: ArrayLike, frames: Sequence[int] | None = None
) -> dict[str, float]:
    """HOTA with its two factors, MOTA and IDF1, over all frames or only the given ones."""
    tables = [read_truth(truth) if isinstance(truth, Path) else truth, rows]
    real, found = (np.array([row[:6] for row in table], float).reshape(-1, 6) for table in tables)
    frames = frames or range(1, int(max(real[:, 0].max(), found[:, 0].max(initial=0))) + 1)
    data: dict = {"num_timesteps": len(frames)}
    boxes = []
    for side, table in ("gt", real), ("tracker", found):
        table = table[np.isin(table[:, 0], frames)]
        names, ids = np.unique(table[:, 1], return_inverse=True)
        data[f"num_{side}_ids"], data[f"num_{side}_dets"] = len(names), len(table)
        data[f"{side}_ids"] = [ids[table[:, 0] == frame] for frame in frames]
        boxes.append([table[table[:, 0] == frame, 2:] for frame in frames])
    data["similarity_scores"] = list(map(overlaps, *boxes))
    quiet = {"PRINT_CONFIG": False}
    hota, clear = HOTA().eval_sequence(data), CLEAR(dict(quiet)).eval_sequence(data)
    return {
        **{name: float(np.mean(hota[name])) for name in ("HOTA", "DetA", "AssA")},
        "MOTA": float(clear["MOTA"]),
        "IDF1": float(Identity(dict(quiet)).eval_sequence(data)["IDF1"]),
        "missed": int(clear["CLR_FN"]),
        "false": int(clear["CLR_FP"]),
        "switches": int(clear["IDSW"]),
    }
