from edged.learning.alike import signature, similar
from tests.learning.stores import passers


def test_look_alikes_of_a_fox_are_foxes_and_itself_comes_first():
    tracks = passers()[0]
    signatures = {n: signature([crop.pixels for crop in it.crops]) for n, it in enumerate(tracks)}
    fox = [it.label for it in tracks].index("fox")
    found = similar(signatures[fox], signatures, 100)
    assert found[0] == fox
    assert len(found) > 3
    assert {tracks[n].label for n in found} == {"fox"}
    assert similar(signatures[fox], signatures, 2) == found[:2]


def test_signatures_of_another_format_are_like_nothing():
    target = signature([passers()[0][0].crops[0].pixels])
    assert similar(target, {1: target[:-1]}, 5) == similar(target, {}, 5) == []
