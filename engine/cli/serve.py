"""`wordlab app`: start Streamlit in this process's place, so that signals go straight to it."""

import json
import os
import secrets
import socket
import subprocess
import sys
from argparse import Namespace
from contextlib import suppress

from ..errors import WordlabError
from ..files import ROOT
from ..service.classroom.addresses import hosts
from ..service.classroom.login import PASSPHRASE, TEACHER_PASSPHRASE, is_loopback, passphrases
from ..service.classroom.quotas import QUOTAS_VARIABLE, Quotas
from .parser import given

_BOOT = "import sys; sys.path.insert(0, sys.argv.pop(1)); from wordlab.pages.shell.boot import main; main()"


def serve(args: Namespace) -> int:
    host = args.host or ("0.0.0.0" if args.classroom else "127.0.0.1")
    quotas = given(args, list(Quotas.specs()))
    if not args.classroom and (quotas or not is_loopback(host)):
        raise WordlabError(f"Serving the network, and quotas, need --classroom and a passphrase in {PASSPHRASE}.")
    flags = {"server.address": host, **({"server.headless": "true"} if args.no_browser else {})}
    if args.classroom:
        flags |= _prepare_class(Quotas.of(quotas))
    if args.port is not None:
        flags["server.port"] = str(args.port)
    _check_address(host, args.port)
    if args.classroom:
        port = args.port or _free_port(host)
        flags["server.port"] = str(port)
        links = [f"  http://{f'[{each}]' if ':' in each else each}:{port}" for each in hosts(host)]
        told = ["Students on this network can open:", *links] if links else ["This machine is on no network yet."]
        print(*told, sep="\n", file=sys.stderr, flush=True)
    script = ROOT / ("classroom.py" if args.classroom else "app.py")
    command = [
        sys.executable,
        "-P",
        "-c",
        _BOOT,
        str(ROOT),
        "run",
        str(script),
        *(f"--{k}={v}" for k, v in flags.items()),
    ]
    if os.name == "nt":  # its exec starts a second process and returns to the prompt
        return subprocess.call(command)
    os.execv(sys.executable, command)


def _prepare_class(quotas: Quotas) -> dict[str, str]:
    made_up = not os.environ.get(TEACHER_PASSPHRASE)
    if made_up:
        os.environ[TEACHER_PASSPHRASE] = secrets.token_urlsafe(12)
    teacher = passphrases()[1]
    if made_up:
        print(f"The teacher's passphrase, until this server stops: {teacher}", file=sys.stderr, flush=True)
    os.environ[QUOTAS_VARIABLE] = json.dumps(quotas.values())
    # Students reach the server by any name. Its cookie is tied to that name, which is what stops DNS rebinding.
    # Naming the browser's address keeps Streamlit from asking an outside service for ours.
    named = {"server.allowedHosts": "*", "browser.serverAddress": socket.gethostname(), "server.headless": "true"}
    return {**named, "server.maxUploadSize": str(quotas.upload_mb)}


def _free_port(host: str) -> int:
    for port in range(8501, 8601):
        with suppress(WordlabError):
            _check_address(host, port)
            return port
    raise WordlabError("No port from 8501 to 8600 is free. Choose one with --port.")


def _check_address(host: str, port: int | None) -> None:
    if not 0 < (1 if port is None else port) < 65536:
        raise WordlabError(f"--port must be from 1 to 65535, not {port}.")
    try:
        socket.create_server((host, port or 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise WordlabError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another --port or --host."
        ) from None
