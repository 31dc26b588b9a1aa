from urllib.parse import unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edged.camera.address import escaped, redact

passwords = st.text("abcXYZ019@/#:?&=+!$ é", min_size=1, max_size=20)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("rtsp://admin:secret@cam/sub", "rtsp://admin:***@cam/sub"),
        (
            "lost rtsp://a:p@ss/w#r:d@10.0.0.2:554/x, retry",
            "lost rtsp://a:***@10.0.0.2:554/x, retry",
        ),
        ("mqtts://me@home.org:two words@broker", "mqtts://me@home.org:***@broker"),
        ("rtsp://admin:1234@cam", "rtsp://admin:***@cam"),
        ("http://cam/v.cgi?user=a&pwd=secret&n=1", "http://cam/v.cgi?user=a&pwd=***&n=1"),
        ("http://cam/v?access_token=abc", "http://cam/v?access_token=***"),
        ("rtsp://cam/user=a_password=x1_channel=1", "rtsp://cam/user=a_password=***"),
        ("http://cam:80/v?Password=a@b", "http://cam:***"),
        ("rtsp://a:x@one and rtsp://b:y@two", "rtsp://a:***@one and rtsp://b:***@two"),
    ],
)
def test_passwords_are_hidden(text, shown):
    assert redact(text) == shown
    assert redact(shown) == shown


@pytest.mark.parametrize(
    "text",
    ["rtsp://cam:554/sub", "mqtt://[::1]:1883", "mqtt://broker:1883 as me@home", "a: b@c.mp4", ""],
)
def test_text_without_a_password_stays(text):
    assert redact(text) == text


@given(passwords, passwords)
def test_no_part_of_a_password_shows(start, end):
    password = f"q{start.replace('@', '')}SECRET{end.replace(' ', '')}"
    shown = redact(f"see rtsp://me:{password}@cam/sub now")
    assert shown in {"see rtsp://me:***@cam/sub now", "see rtsp://me:*** now"}


@given(passwords, st.sampled_from(["10.0.0.2", "cam.local:8554", "cam", "[::1]:554"]))
def test_a_password_may_be_typed_as_it_is(password, host):
    parts = urlsplit(escaped(f"rtsp://admin:{password}@{host}/sub?channel=1"))
    assert unquote(parts.password) == password
    assert parts.netloc.endswith(f"@{host}")
    assert (parts.path, parts.query) == ("/sub", "channel=1")


@pytest.mark.parametrize(
    "url",
    [
        "rtsp://a:p%40ss@cam/sub",
        "rtsp://10.0.0.2:554/live@main",
        "http://cam/video?user=me@home.org",
        "http://a:b@cam.local/video?user=me@home.org",
    ],
)
def test_a_proper_address_is_left_alone(url):
    assert escaped(url) == url
