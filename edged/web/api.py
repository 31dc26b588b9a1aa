"""The routes. Whatever may wait runs on a thread, so that no request holds up another."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, TypeVar

from aiohttp import web
from prometheus_client import CollectorRegistry
from prometheus_client.exposition import choose_encoder
from pydantic import TypeAdapter

from edged.commands.dispatch import execute
from edged.store.browsing import Selection
from edged.web import counts, scene, teaching
from edged.web.live import Live, Wish
from edged.web.metrics import Metrics
from edged.web.news import News

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon

T = TypeVar("T")

_ARGUMENTS = TypeAdapter(dict[str, Any])


class Api:
    def __init__(self, daemon: "Daemon", news: News) -> None:
        self._daemon, self._news, self._live = daemon, news, Live(daemon.loop)
        self._metrics = CollectorRegistry()
        self._metrics.register(Metrics(daemon, news))
        # One thread each: however much is asked, the frame loop has few rivals for the GIL.
        self._reader = ThreadPoolExecutor(1, "web-reader")
        self._commander = ThreadPoolExecutor(1, "web-commander")

    def attach(self, app: web.Application) -> None:
        daemon = self._daemon
        views: dict[str, Callable[[dict[str, str]], object]] = {
            "tracks": lambda it: teaching.tracks(daemon.store, Selection.model_validate(it)),
            "alike": lambda it: teaching.alike(daemon.store, teaching.Likeness.model_validate(it)),
            "labels": lambda _: teaching.labels(daemon.store),
            "models": lambda _: teaching.models(daemon),
            "scene": lambda _: scene.describe(daemon),
            "counts": lambda it: counts.hourly(daemon, counts.Period.model_validate(it)),
        }

        async def view(request: web.Request) -> web.Response:
            look_up = views[request.match_info["view"]]
            return await self._read(lambda: web.json_response(look_up(dict(request.query))))

        app.router.add_get(f"/api/{{view:{'|'.join(views)}}}", view)
        app.router.add_get("/api/status", self._status)
        app.router.add_get("/api/live", self._picture)
        app.router.add_get("/api/counts.csv", self._csv)
        app.router.add_post("/api/commands/{word}", self._command)
        app.router.add_get("/metrics", self._scrape)

    async def _read(self, job: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._reader.submit(job))

    async def _status(self, _: web.Request) -> web.Response:
        return web.json_response(
            {
                "camera": self._daemon.name,
                "health": self._news.latest.get("health"),
                "learning": self._news.latest.get("learning"),
                "events": list(self._news.recent),
            }
        )

    async def _picture(self, request: web.Request) -> web.Response:
        body = await self._live.next(Wish.model_validate(dict(request.query)))
        return web.json_response(body=body)

    async def _csv(self, request: web.Request) -> web.Response:
        period = counts.Period.model_validate(dict(request.query))
        text = await self._read(lambda: counts.as_csv(counts.hourly(self._daemon, period)))
        return web.Response(text=text, content_type="text/csv")

    async def _command(self, request: web.Request) -> web.Response:
        arguments = _ARGUMENTS.validate_json(await request.read() or b"{}")
        done = self._commander.submit(execute, self._daemon, request.match_info["word"], arguments)
        # A command that has arrived whole is carried out, even if its sender has left.
        return web.json_response(await asyncio.shield(asyncio.wrap_future(done)))

    async def _scrape(self, request: web.Request) -> web.Response:
        encode, kind = choose_encoder(request.headers.get("Accept", ""))
        body = await self._read(lambda: encode(self._metrics))
        return web.Response(body=body, headers={"Content-Type": kind})
