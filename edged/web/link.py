"""The token, and the link that carries it."""

import secrets
import socket
from collections.abc import Iterator
from ipaddress import ip_address

import click
import cv2
import numpy as np
import psutil

from edged.store.store import Store

TOKEN_BYTES = 24
SERVING = "serving"
"""The note that holds the host and port of the running daemon's page."""
EVERYWHERE = "0.0.0.0", "::"


def token(store: Store) -> str:
    """It is made when it is first asked for."""
    if found := store.notes.get("token"):
        return str(found)
    with store.db.transaction():
        return str(store.notes.get("token") or renew_token(store))


def renew_token(store: Store) -> str:
    store.notes.set("token", made := secrets.token_urlsafe(TOKEN_BYTES))
    return made


def _own_addresses() -> Iterator[str]:
    for addresses in psutil.net_if_addrs().values():
        for each in addresses:
            if each.family == socket.AF_INET and not ip_address(each.address).is_loopback:
                yield each.address


def links(store: Store, host: str, port: int) -> list[str]:
    """One for each address that the page is on. A browser never sends what follows the `#`."""
    hosts = [*_own_addresses(), "127.0.0.1"] if host in EVERYWHERE else [host]
    return [
        f"http://{f'[{each}]' if ':' in each else each}:{port}/#token={token(store)}"
        for each in hosts
    ]


def show_links(found: list[str]) -> None:
    """Past the log, which must never hold the token."""
    for link in found:
        click.echo(f"The web page: {click.style(link, bold=True)}", err=True)


def qr_code(text: str) -> str:
    """For a terminal: black on white, two rows of modules to a line."""
    dark = np.pad(cv2.QRCodeEncoder.create().encode(text) == 0, ((2, 3), (2, 2)))
    rows = ("".join(" ▀▄█"[cell] for cell in row) for row in dark[::2] + 2 * dark[1::2])
    return "\n".join(click.style(row, fg="black", bg="bright_white") for row in rows)
