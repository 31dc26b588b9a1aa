"""Holds the port. The server itself is not even imported until someone knocks."""

import logging
import select
import socket
import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from edged.daemon.workers import STOP_SECONDS
from edged.web.link import SERVING, links
from edged.web.news import News

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon

RETRY_SECONDS = 3.0
"""Between attempts on a port that is taken."""

log = logging.getLogger(__name__)


class WebService:
    def __init__(self, daemon: "Daemon") -> None:
        self.on_open: Callable[[list[str]], object] = lambda links: None
        """Is given the links once the port is ours. Before that they lead to someone else."""
        self.links: list[str] = []
        self.may_move = False
        """Whether any free port will do if the chosen one is taken."""
        self._daemon, self._settings, self._news = daemon, daemon.config.web, News()
        daemon.recorder.listeners.append(self._news.hear)
        self._thread = threading.Thread(target=self._run, name="web", daemon=True)

    def start(self) -> None:
        # Closing one end wakes the thread, whether it waits in `select` or in asyncio.
        self._stopper, self._stopped = socket.socketpair()
        self._thread.start()

    def stop(self) -> None:
        self._stopper.close()
        self._thread.join(STOP_SECONDS)

    def _run(self) -> None:
        with self._stopped:
            pause = 0.0
            while not select.select([self._stopped], [], [], pause)[0]:
                pause = RETRY_SECONDS
                try:
                    self._attempt()
                except OSError as error:
                    self._complain(str(error.strerror or error).partition(" (while")[0])
                except Exception as error:
                    self._complain(f"{type(error).__name__}: {error}")
                    self._daemon.on_error(error)

    def _complain(self, cause: str) -> None:
        host, port = self._settings.host, self._settings.port
        problem = (
            f"the web page cannot be served on {host} port {port} ({cause}): "
            "edged keeps trying; or choose another web.port or web.host"
        )
        if self._daemon.problems.get("web") != problem:
            log.warning("%s", problem)
        self._daemon.problems["web"] = problem

    def _listen(self, host: str, port: int) -> socket.socket:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            return socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
        except OSError:
            if not (self.may_move and port):
                raise
            return self._listen(host, 0)

    def _attempt(self) -> None:
        store, host = self._daemon.store, self._settings.host
        self._note(None)
        with self._listen(host, self._settings.port) as listener:
            port = listener.getsockname()[1]
            self.links = links(store, host, port)
            self.on_open(self.links)
            self._note([host, port])
            self._daemon.problems.pop("web", None)
            log.info("the web page is on %s port %d; `edged link` prints its link", host, port)
            if self._stopped not in select.select([listener, self._stopped], [], [])[0]:
                from edged.web.server import serve

                serve(self._daemon, self._news, listener, self._stopped)
        self._note(None)

    def _note(self, address: list[str | int] | None) -> None:
        # A full disk must not keep the page from saying so.
        with suppress(sqlite3.OperationalError):
            if self._daemon.store.notes.get(SERVING) != address:
                self._daemon.store.notes.set(SERVING, address)
