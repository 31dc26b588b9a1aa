"""The daemon as a process: its state folder, its signals, and a new start on a damaged store."""

import gc
import signal
import sqlite3
from collections.abc import Callable
from contextlib import nullcontext

from edged.config.resolver import Resolver
from edged.daemon.daemon import Daemon
from edged.daemon.memory import restarting_if_compiled
from edged.daemon.notify import notify
from edged.daemon.reloader import try_source
from edged.store.opening import is_damage, owning, set_aside
from edged.store.store import Store


def _run(daemon: Daemon) -> None:
    def stop(*_: object) -> None:
        daemon.loop.stopping = True
        notify("STOPPING=1")
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    signal.signal(signal.SIGHUP, lambda *_: setattr(daemon.reloader, "requested", True))
    # The libraries' million objects live for ever. Unfrozen, each full collection stalls a frame.
    gc.freeze()
    daemon.run()


def serve(resolver: Resolver, prepare: Callable[[Daemon], None], alone: bool = False) -> None:
    """Run until told to stop. `prepare` may add listeners and services.

    If the daemon is `alone` in this process, it may start the process anew before it goes online.
    """
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    config = resolver.resolve().config
    try_source(config.source, connect=False)
    folder = resolver.state_folder(config)
    problems: dict[str, str] = {}
    daemon: Daemon | None = None
    with owning(folder):
        while True:
            try:
                with Store(folder) as store:
                    if daemon:
                        daemon.pass_on(store)
                    with restarting_if_compiled() if alone and not problems else nullcontext():
                        daemon = Daemon(resolver, store)
                    daemon.problems |= problems
                    prepare(daemon)
                    return _run(daemon)
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
                problems["store"] = (
                    f"the store was damaged, and is kept as {set_aside(folder).name}"
                )
