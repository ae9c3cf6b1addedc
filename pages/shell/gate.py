"""The classroom's door. It stands before all of Streamlit: pages, the WebSocket, uploads and downloads."""

from html import escape
from urllib.parse import parse_qs

from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from wordlab.engine.errors import WordlabError
from wordlab.engine.service.classroom.login import COOKIE, Login, TooManyTries

_MOST_BYTES = 4096  # of a submitted form
_A_TERM = 180 * 24 * 3600  # seconds
_FORM = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Wordlab</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<style>:root{{color-scheme:light dark;font:1.2rem system-ui}}form{{max-width:20rem;margin:18vh auto;padding:1rem}}
input,button{{font:inherit;box-sizing:border-box;width:100%;padding:.5rem;margin:.4rem 0}}</style>
<form method="post"><h1>Wordlab</h1><label>Class passphrase
<input type="password" name="passphrase" autofocus required></label><button>Enter</button>
<p role="alert">{problem}</p></form></html>"""


class Gate:
    def __init__(self, app: ASGIApp, login: Login) -> None:
        self.app, self.login = app, login

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or (self._is_inside(scope) and not _asks_to_enter(scope)):
            await self.app(scope, receive, send)
            return
        if scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
            return
        request = Request(scope, receive)
        response = await self._enter(request) if request.method == "POST" else _form(401)
        await response(scope, receive, send)

    def _is_inside(self, scope: Scope) -> bool:
        return self.login.visitor(HTTPConnection(scope).cookies.get(COOKIE)) is not None

    async def _enter(self, request: Request) -> Response:
        body = b""
        async for block in request.stream():
            if len(body := body + block) > _MOST_BYTES:
                return _form(413, "That is too long to be the passphrase.")
        typed = parse_qs(body.decode("utf-8", "replace")).get("passphrase", [""])[0]
        try:
            granted = self.login.admit(
                typed, request.client.host if request.client else "", request.cookies.get(COOKIE, "")
            )
        except WordlabError as error:
            return _form(429 if isinstance(error, TooManyTries) else 401, str(error))
        # Back to the link that was opened. One leading slash keeps it on this server.
        path = "/" if _asks_to_enter(request.scope) else "/" + request.scope["path"].lstrip("/\\")
        query = request.scope["query_string"].decode("latin-1")
        response = RedirectResponse(f"{path}?{query}" if query else path, 303)
        response.set_cookie(
            COOKIE, granted, _A_TERM, httponly=True, samesite="lax", secure=request.url.scheme == "https"
        )
        return response


def _asks_to_enter(scope: Scope) -> bool:
    """/enter shows the form even to someone inside, so that a teacher who came in as a student can switch."""
    return scope["type"] == "http" and scope["path"] == "/enter"


def _form(status: int, problem: str = "") -> Response:
    return HTMLResponse(_FORM.format(problem=escape(problem)), status, {"Cache-Control": "no-store"})
