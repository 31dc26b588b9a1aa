"""A seeded, simulated street that knows its ground truth: for the demo, `edged bench` and tests."""

from edged.street.actors import OUTFITS, Actor, across, car, fox, post_van, walker
from edged.street.scenery import FAR_LANE, FAR_PAVEMENT, LAWN, NEAR_LANE, NEAR_PAVEMENT, POST
from edged.street.stage import Effect, Street, Truth
from edged.street.traffic import busy_street

__all__ = [
    "FAR_LANE",
    "FAR_PAVEMENT",
    "LAWN",
    "NEAR_LANE",
    "NEAR_PAVEMENT",
    "OUTFITS",
    "POST",
    "Actor",
    "Effect",
    "Street",
    "Truth",
    "across",
    "busy_street",
    "car",
    "fox",
    "post_van",
    "walker",
]
