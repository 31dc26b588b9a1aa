import json

from hypothesis import given
from hypothesis import strategies as st

from edged.mqtt.outbox import Letter, Outbox


def event(id):
    return Letter("topic", json.dumps({"seq": id}).encode(), id)


def test_offline_it_keeps_the_newest_events_and_the_latest_state():
    outbox = Outbox(limit=3)
    for id in range(1, 6):
        outbox.put(event(id))
        outbox.put(Letter("position", b"{}"))
        outbox.put(Letter("counts", str(id).encode(), retained=True))
    outbox.mark_delayed()
    outbox.connected()
    sent = [json.loads(letter.text) for letter in iter(outbox.take, None)]
    assert sent == [*({"seq": id, "delayed": True} for id in (3, 4, 5)), 5]
    assert outbox.dropped == 2


@given(st.lists(st.sampled_from(["put", "take", "acknowledge", "drop the line"]), max_size=60))
def test_whatever_happens_events_arrive_in_order_and_stay_until_acknowledged(actions):
    outbox, flying, arrived, count = Outbox(limit=100), [], [], 0
    outbox.connected()
    for action in [*actions, "drop the line", *["take", "acknowledge"] * len(actions)]:
        if action == "put":
            outbox.put(event(count := count + 1))
        elif action == "take" and (letter := outbox.take()):
            flying.append(letter)
        elif action == "acknowledge" and flying:
            arrived.append(flying[0].id)
            outbox.acknowledge(flying.pop(0))
        elif action == "drop the line":
            flying.clear()
            outbox.disconnected()
            outbox.connected()
        assert outbox.settled == len(arrived)
    assert arrived == list(range(1, count + 1))
