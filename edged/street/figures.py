"""What each actor looks like: polygons in metres, facing right, with y up from the ground.

A paint is a colour, or the name of one that the actor chooses. `swing` runs from -1 to 1 and back
over two steps.
"""

import math
from typing import TypeAlias

from edged.street.paint import Points, limb, oval, polygon, slab

Figure: TypeAlias = list[tuple[str, Points]]

RUBBER, GLASS, STEEL, CREAM = "#1c1d21", "#2c4254", "#b9bec4", "#f6f1e6"


def person(swing: float) -> Figure:
    def leg(way: float, side: float) -> Figure:
        knee, heel = side + 0.2 * way + 0.04 * abs(way), side + 0.33 * way
        return [
            ("legs", limb(polygon(side, 0.95, knee, 0.5, heel, 0.07), 0.1, 0.075, 0.055)),
            (RUBBER, oval(heel + 0.05, 0.045, 0.12, 0.045, 8)),
        ]

    def arm(way: float, side: float) -> Figure:
        elbow, hand = 1.25 * side + 0.1 * way, 1.3 * side + 0.2 * way + 0.03
        return [
            ("skin", oval(hand, 0.84, 0.04, 0.06, 6)),
            ("sleeves", limb(polygon(side, 1.44, elbow, 1.15, hand, 0.89), 0.055, 0.05, 0.04)),
        ]

    shoulders = -0.21, 1.42, -0.07, 1.5, 0.07, 1.5, 0.2, 1.42
    return [
        *arm(-swing, 0.16),
        *leg(swing, 0.07),
        *leg(-swing, -0.08),
        ("skin", slab(-0.04, 1.45, 0.05, 1.58)),
        ("top", polygon(*shoulders, 0.17, 1.1, 0.19, 0.88, -0.19, 0.88, -0.17, 1.1)),
        ("trim", slab(-0.17, 1.22, 0.17, 1.29)),
        *arm(swing, -0.17),
        ("hair", oval(0, 1.65, 0.105, 0.1)),
        ("skin", oval(0.035, 1.605, 0.075, 0.085)),
    ]


def _wheels(*places: float) -> Figure:
    rings = (RUBBER, 0.34), (STEEL, 0.2), (GLASS, 0.06)
    return [(paint, oval(x, 0.34, r, r)) for x in places for paint, r in rings]


def saloon(swing: float) -> Figure:
    roof = -1.75, 1.0, -1.15, 1.4, -0.6, 1.45, 0.35, 1.42, 1.1, 0.98
    return [
        ("body", polygon(-2, 0.28, -2.05, 0.6, -2, 0.95, *roof, 1.9, 0.82, 2.05, 0.6, 2.02, 0.28)),
        (GLASS, polygon(-1.48, 0.99, -1.05, 1.32, -0.42, 1.36, -0.42, 0.97)),
        (GLASS, polygon(-0.3, 0.97, -0.3, 1.36, 0.3, 1.33, 0.88, 0.95)),
        ("#7f9db1", polygon(-0.1, 0.99, 0.1, 1.32, 0.24, 1.31, 0.04, 0.99)),
        ("#33363c", slab(-2, 0.22, 2.02, 0.33)),
        ("#33363c", slab(-0.365, 0.35, -0.355, 0.95)),
        (STEEL, slab(-0.22, 0.8, -0.02, 0.83)),
        (STEEL, slab(-1.15, 0.82, -0.95, 0.85)),
        ("#fff3c4", polygon(1.65, 0.8, 1.9, 0.78, 2.02, 0.62, 1.72, 0.66)),
        ("#b3202a", slab(-2.03, 0.7, -1.8, 0.86)),
        *_wheels(-1.25, 1.3),
    ]


def van(swing: float) -> Figure:
    nose = 1.15, 2.1, 1.4, 1.98, 1.85, 1.25, 2.3, 1.05, 2.38, 0.3
    return [
        ("#f5c518", polygon(-2.35, 0.3, -2.38, 1.98, -2.25, 2.1, *nose)),
        (GLASS, polygon(0.65, 1.25, 0.65, 1.88, 1.27, 1.88, 1.66, 1.25)),
        ("#c8202b", slab(-2.36, 0.8, 2.0, 0.98)),
        ("#c8202b", slab(-1.6, 1.15, -0.4, 1.9)),
        (CREAM, slab(-1.52, 1.23, -0.48, 1.82)),
        ("#c8202b", polygon(-1.52, 1.82, -1, 1.5, -0.48, 1.82, -1, 1.42)),
        ("#8a6d10", slab(0.48, 0.4, 0.5, 2.0)),
        ("#33363c", slab(-2.38, 0.24, 2.38, 0.42)),
        ("#fff3c4", slab(2.08, 0.8, 2.31, 1.0)),
        *_wheels(-1.45, 1.45),
    ]


def red_fox(swing: float) -> Figure:
    def leg(x: float, way: float) -> tuple[str, Points]:
        joints = polygon(x, 0.32, x + 0.04 * way - 0.02, 0.15, x + 0.12 * way, 0)
        return "#3a2318", limb(joints, 0.04, 0.02, 0.015)

    tip = 0.27 + 0.04 * math.sin(swing)
    head = 0.2, 0.42, 0.32, 0.52, 0.33, 0.65, 0.4, 0.56, 0.44, 0.64, 0.47, 0.52, 0.62, 0.42
    return [
        *(leg(x, way) for x in (-0.22, 0.22) for way in (swing, -swing)),
        (CREAM, oval(-0.68, tip, 0.1, 0.05, 8)),
        ("#c4561a", limb(polygon(-0.28, 0.38, -0.48, 0.31, -0.66, tip), 0.03, 0.085, 0.06)),
        ("#dd6b20", oval(0, 0.35, 0.34, 0.115)),
        ("#e57a2b", polygon(*head, 0.42, 0.38, 0.28, 0.27)),
        (CREAM, polygon(0.58, 0.41, 0.4, 0.43, 0.27, 0.27, 0.42, 0.36)),
    ]


def lamp_post(swing: float) -> Figure:
    return [
        ("#27332f", polygon(-0.11, 0, -0.07, 4.2, 0.07, 4.2, 0.11, 0)),
        ("#27332f", slab(-0.16, 0, 0.16, 0.55)),
        ("#f7ecc0", polygon(-0.13, 4.2, -0.22, 4.62, 0.22, 4.62, 0.13, 4.2)),
        ("#27332f", polygon(-0.29, 4.62, 0, 4.85, 0.29, 4.62)),
    ]
