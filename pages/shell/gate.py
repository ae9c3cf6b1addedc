"""The doors of a shared server. They stand before all of Streamlit: pages, the WebSocket, uploads and downloads."""

import secrets
from urllib.parse import parse_qs

from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wordlab.engine.errors import WordlabError
from wordlab.engine.phrases import phrase
from wordlab.engine.service.classroom.login import COOKIE, Login, TooManyTries

from .sign_in import sign_in_page

NEWCOMER = "wordlab_new"  # a cookie that a browser has for the first minutes of a new identity
GUEST = "wordlab_guest"  # a public visitor's cookie
_MOST_BYTES = 4096  # of a submitted form
_A_TERM = 180 * 24 * 3600  # seconds


class Gate:
    """A class's door."""

    def __init__(self, app: ASGIApp, login: Login) -> None:
        self.app = app
        self.login = login

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_health_check(scope):
            await self.app(scope, receive, send)
            return
        is_inside = self.login.visitor(HTTPConnection(scope).cookies.get(COOKIE)) is not None
        if is_inside and not _asks_to_enter(scope):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        elif scope["method"] == "POST":
            response = await self._submitted(Request(scope, receive), is_inside)
            await response(scope, receive, send)
        else:
            await _form(HTTPConnection(scope), 401, is_inside)(scope, receive, send)

    async def _submitted(self, request: Request, is_inside: bool) -> Response:
        body = b""
        async for block in request.stream():
            if len(body := body + block) > _MOST_BYTES:
                return _form(request, 413, is_inside, phrase("That is too long to be the passphrase."))
        fields = {name: values[0] for name, values in parse_qs(body.decode("utf-8", "replace")).items()}
        if is_inside and "leave" in fields:
            response = RedirectResponse("/", 303)
            response.delete_cookie(COOKIE)
            return response
        code = fields.get("code", "").strip()
        old_pass = request.cookies.get(COOKIE, "")
        address = request.client.host if request.client else ""
        try:
            granted = self.login.admit(fields.get("passphrase", ""), address, old_pass, code)
        except WordlabError as error:
            return _form(request, 429 if isinstance(error, TooManyTries) else 401, is_inside, str(error), code)
        # Back to the link that was opened. One leading slash keeps it on this server.
        path = "/" if _asks_to_enter(request.scope) else "/" + request.scope["path"].lstrip("/\\")
        query = request.scope["query_string"].decode("latin-1")
        response = RedirectResponse(f"{path}?{query}" if query else path, 303)
        is_secure = request.url.scheme == "https"
        response.set_cookie(COOKIE, granted, _A_TERM, httponly=True, samesite="lax", secure=is_secure)
        response.set_cookie(NEWCOMER, "1", 0 if code else 600, httponly=True, samesite="lax", secure=is_secure)
        return response


class OpenDoor:
    """The public demo's. It lets anyone in, gives each browser a cookie to be known by, and takes no uploads."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                secure = "; Secure" if scope["scheme"] == "https" else ""
                cookie = f"{GUEST}={secrets.token_hex(16)}; Path=/; HttpOnly; SameSite=Lax{secure}"
                message["headers"] = [*message.get("headers", []), (b"set-cookie", cookie.encode())]
            await send(message)

        if scope["type"] != "http":
            await self.app(scope, receive, send)
        elif "/_stcore/upload_file" in scope["path"]:
            await PlainTextResponse("This demo takes no files.", 403)(scope, receive, send)
        else:
            request = HTTPConnection(scope)
            is_new = GUEST not in request.cookies and "text/html" in request.headers.get("accept", "")
            await self.app(scope, receive, send_with_cookie if is_new else send)


def _is_health_check(scope: Scope) -> bool:
    return scope["type"] == "http" and scope["path"] == "/_stcore/health"


def _asks_to_enter(scope: Scope) -> bool:
    """/enter shows the form even to someone inside, who may want to switch roles, give a code or sign out."""
    return scope["type"] == "http" and scope["path"] == "/enter"


def _form(request: HTTPConnection, status: int, is_inside: bool, problem: str = "", code: str = "") -> Response:
    page = sign_in_page(request, is_inside, problem, code)
    return HTMLResponse(page, status, {"Cache-Control": "no-store"})
