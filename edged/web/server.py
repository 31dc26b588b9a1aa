"""The HTTP server, and what keeps strangers out.

The token travels only in the `Authorization` header, which the page's own script sets. A browser
adds nothing by itself, as it would a cookie, so another site has nothing to borrow: not by a form,
not from another port of this host, and not by pointing its own name at this address.
"""

import asyncio
import hmac
import logging
import socket
from pathlib import Path
from typing import TYPE_CHECKING

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from pydantic import ValidationError

from edged.camera.address import redact
from edged.config.checking import explain
from edged.config.reading import dotted
from edged.errors import EdgedError
from edged.web.api import Api
from edged.web.link import token
from edged.web.news import News

if TYPE_CHECKING:
    from edged.daemon.daemon import Daemon

STATIC = Path(__file__).with_name("static")
MAX_BODY = 64 << 10
"""Bytes of a command. The largest, a shape of 200 points, takes a sixth of that."""
MAX_CONNECTIONS = 64
"""Past this the oldest is dropped, so idle ones cannot use up the daemon's file descriptors."""
CLOSING_SECONDS = 0.5
"""How long requests may go on when the daemon stops."""

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Server": "edged",
}

# aiohttp logs a malformed request with its headers, and so with the token.
_unheard = logging.Logger("unheard", logging.CRITICAL + 1)


def _is_public(request: web.Request) -> bool:
    """The page's own files are the same for everyone, and tell nothing of this camera."""
    resource = request.match_info.route.resource
    return resource is not None and resource.name in ("page", "static")


def _refusal(status: int, why: str) -> web.Response:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return web.json_response({"error": redact(why)}, status=status, headers=headers)


def _guard(daemon: "Daemon") -> Middleware:
    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if _is_public(request):
            return await handler(request)
        try:
            given = request.headers.get("Authorization", "").encode(errors="replace")
            if not hmac.compare_digest(given, f"Bearer {token(daemon.store)}".encode()):
                return _refusal(401, "this needs the token: `edged link` prints it")
            return await handler(request)
        except web.HTTPException as error:
            return _refusal(error.status, error.text or error.reason)
        except ValidationError as error:
            first = error.errors()[0]
            return _refusal(400, f"{dotted(first['loc'])[:80] or 'the request'}: {explain(first)}")
        except EdgedError as error:
            return _refusal(400, str(error))
        except Exception as error:
            daemon.on_error(error)
            return _refusal(500, "edged could not answer; its log says why")

    return guard


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    response.headers["Cache-Control"] = "no-cache" if _is_public(request) else "no-store"


async def _page(_: web.Request) -> web.FileResponse:
    return web.FileResponse(STATIC / "index.html")


async def _serve(app: web.Application, listener: socket.socket, stopped: socket.socket) -> None:
    runner = web.AppRunner(
        app,
        access_log=None,
        logger=_unheard,
        auto_decompress=False,
        handler_cancellation=True,
        shutdown_timeout=CLOSING_SECONDS,
    )
    await runner.setup()

    def admit() -> asyncio.Protocol:
        assert runner.server
        for oldest in runner.server.connections[:-MAX_CONNECTIONS]:
            if oldest.transport:
                oldest.transport.abort()
        return runner.server()

    loop = asyncio.get_running_loop()
    server = await loop.create_server(admit, sock=listener)
    stopped.setblocking(False)
    await loop.sock_recv(stopped, 1)
    server.close()
    await runner.cleanup()


def serve(daemon: "Daemon", news: News, listener: socket.socket, stopped: socket.socket) -> None:
    """Answer on `listener` until `stopped` can be read."""
    app = web.Application(middlewares=[_guard(daemon)], client_max_size=MAX_BODY)
    app.on_response_prepare.append(_add_headers)
    app.router.add_get("/", _page, name="page")
    app.router.add_static("/static", STATIC, name="static")
    Api(daemon, news).attach(app)
    asyncio.run(_serve(app, listener, stopped))
