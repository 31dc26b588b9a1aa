"""Tells systemd how the service is doing. Outside a service it does nothing."""

import os
import socket
from contextlib import suppress


def notify(state: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as wire:
            path = "\0" + address[1:] if address.startswith("@") else address
            wire.sendto(state.encode(), socket.MSG_DONTWAIT, path)
