"""What happens once, as the server starts: for one person, for a class or for the public."""

import os
import signal
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from starlette.middleware import Middleware
from streamlit import config
from streamlit.web.server import server_util

from wordlab import set_thread_defaults
from wordlab.engine.errors import WordlabError

from .sessions import keep_few_closed_sessions

_CLASS_CACHE_BYTES = 400e6  # each of a class's many tabs holds its own tries as well


def start() -> list[Middleware]:
    """Gives what must stand between the network and Streamlit."""
    set_thread_defaults()  # before NumPy is imported, so the imports that need it come below
    from .visitor import warm_up

    _allow_more_files()
    # Hosts stop a server by SIGTERM, which by default ends it without clearing up.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    keep_few_closed_sessions()
    try:
        doors = _doors()
    except WordlabError as error:
        sys.exit(f"wordlab: {error}")
    if doors:  # visitors reach a shared server by any name. Its cookie is tied to that name, which stops DNS rebinding
        config.set_option("server.allowedHosts", ["*"])
        if not config.is_manually_set("browser.serverAddress"):  # or Streamlit asks an outside service for ours
            config.set_option("browser.serverAddress", "localhost")
    else:  # with many pages to draw at once, switching threads this often would slow them all
        sys.setswitchinterval(0.001)  # or the browser's many small requests each wait behind the compiler
    warm_up()
    return doors


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    """Streamlit opens no browser for an app that has middleware."""
    if not config.get_option("server.headless"):
        address = server_util.get_url(server_util.get_display_address(config.get_option("server.address")))
        threading.Timer(0.2, webbrowser.open, [address]).start()
    yield


def _doors() -> list[Middleware]:
    from wordlab.engine.memory import machine_memory
    from wordlab.engine.service.classroom.quotas import QUOTAS_VARIABLE
    from wordlab.engine.service.classroom.room import Classroom
    from wordlab.engine.service.public.demo import open_demo
    from wordlab.engine.service.public.limits import is_public
    from wordlab.engine.service.runtime import runtime

    from .gate import Gate, OpenDoor

    if is_public():
        open_demo(runtime)
        return [Middleware(OpenDoor)]
    if QUOTAS_VARIABLE in os.environ:
        classroom = Classroom.from_environment()
        runtime.share(classroom, work_bytes=machine_memory() / 2, cache_bytes=_CLASS_CACHE_BYTES)
        assert classroom.login
        return [Middleware(Gate, login=classroom.login)]
    return []


def _allow_more_files() -> None:
    """Each open tab takes four file descriptors, and macOS starts a program with 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_240 if hard == resource.RLIM_INFINITY else min(hard, 10_240)  # macOS allows no more
        if 0 <= soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
