"""The live player over HTTP: the page at any address that ends in a slash, and its requests at `ask` beside it."""

import asyncio
import gzip
import json
import secrets
import socket
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from ssl_core.text import InputError, Text

from ..i18n import speaking
from .lanes import Client
from .limits import MOST_BYTES, Refusal, cut_off
from .page import live_html
from .studio import Studio
from .worker import packed

Ask = Callable[[dict[str, Any], Client], Awaitable[dict[str, Any]]]

_SECONDS_TO_SEND = 20
_LONGEST_DEVICE = 64
# A class's link is its key, so it must not go to the sites that a slide links to.
_HEADERS = {"Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}


def make_app(studio: Studio, extra_asks: Mapping[str, Ask] | None = None, secret: str = "") -> Starlette:
    """With a `secret`, only /SECRET/ answers. Otherwise any folder does, whatever a reverse proxy leaves of its own."""
    asks = extra_asks or {}

    async def respond(request: Request) -> Response:
        folder, _, name = request.scope["path"].rpartition("/")
        is_invited = not secret or secrets.compare_digest(folder.encode(errors="replace"), f"/{secret}".encode())
        if is_invited and (request.method, name) == ("POST", "ask"):
            return await answer(request)
        if is_invited and request.method != "POST" and not name:
            page = live_html(studio.language, "class" if secret else "server")
            return _response(request, gzip.compress(page.encode(), 3), "text/html")
        if secret and secrets.compare_digest(f"{folder}/{name}".encode(errors="replace"), f"/{secret}".encode()):
            return Response(None, 307, _HEADERS | {"Location": f"/{secret}/"})  # Typed without its last slash.
        if not is_invited:  # Most often the link of an earlier invitation, on a phone that slept through its end.
            with speaking(studio.language):
                reply = Refusal(404, Text("This link is old or mistyped. Scan the QR code again.")).reply()
            if request.method == "POST":
                return _response(request, packed(reply), status=404)
            return Response(reply["refused"], 404, _HEADERS, "text/plain")
        return Response("There is nothing at this address.", 404, _HEADERS, "text/plain")

    async def answer(request: Request) -> Response:
        device = request.headers.get("x-device", "")[:_LONGEST_DEVICE]
        client = Client(request.client.host if request.client else "", device)
        with speaking(studio.language):
            try:
                in_line, message = studio.admit(client), await _message(request)
                name = message.get("ask") if isinstance(message, dict) else None
                if isinstance(name, str) and name in asks:
                    return _response(request, packed(await asks[name](message, client)))
                return _response(request, await studio.answer(message, in_line))
            except Refusal as refusal:
                return _response(request, packed(refusal.reply()), status=refusal.status)
            except asyncio.CancelledError:  # The server is being stopped, and the page will ask again.
                return _response(request, packed(cut_off().reply()), status=503)
            except Exception:
                traceback.print_exc()  # Its words may name a path, so they stay on the server.
                fault = Refusal(500, Text("Something went wrong inside sslviz. Undo the last change."))
                return _response(request, packed(fault.reply()), status=fault.status)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        try:
            await studio.start()
            yield
        finally:
            studio.close()

    return Starlette(routes=[Route("/{path:path}", respond, methods=["GET", "POST"])], lifespan=lifespan)


async def _message(request: Request) -> Any:
    body = b""
    try:
        async with asyncio.timeout(_SECONDS_TO_SEND):
            async for piece in request.stream():
                if len(body := body + piece) > MOST_BYTES:
                    raise Refusal(413, Text("A request may have at most {n} bytes.", n=MOST_BYTES))
        return json.loads(body)
    except (ValueError, RecursionError, TimeoutError, ClientDisconnect):
        raise Refusal(400, Text("The request is not JSON, or did not arrive whole.")) from None


def _response(request: Request, zipped: bytes, kind: str = "application/json", status: int = 200) -> Response:
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(zipped, status, _HEADERS | {"Content-Encoding": "gzip"}, kind)
    return Response(gzip.decompress(zipped), status, _HEADERS, kind)


def listen(host: str, port: int) -> socket.socket:
    """Port 0 is any that is free."""
    try:
        listening = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, UnicodeError) as error:
        why = getattr(error, "strerror", None) or str(error).removeprefix("bind(): ").rstrip(".")
        raise InputError(
            "sslviz cannot listen on {host}, port {port}: {why}.", host=host, port=str(port), why=why.partition(" (")[0]
        ) from None
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Else a reply's end may wait 40 ms.
    return listening


def link_to(listening: socket.socket) -> str:
    """A server that listens on every address goes by the machine's name."""
    host, port = listening.getsockname()[:2]
    host = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{host}:{port}/"


class Server(uvicorn.Server):
    """It logs no request, since the class is anonymous."""

    def __init__(self, app: Starlette) -> None:
        quiet: dict[str, Any] = {"log_config": None, "log_level": "error", "access_log": False, "server_header": False}
        super().__init__(
            uvicorn.Config(
                app, http="h11", ws="none", lifespan="on", timeout_keep_alive=65, timeout_graceful_shutdown=1, **quiet
            )
        )
