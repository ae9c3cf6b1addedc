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
from ..service.public.limits import PUBLIC_VARIABLE, PublicLimits, is_public, limits_from_environment
from .parser import given


def serve(args: Namespace) -> int:
    is_demo = args.public or is_public()
    is_shared = args.classroom or is_demo
    host = args.host or ("0.0.0.0" if is_shared else "127.0.0.1")
    quotas = given(args, list(Quotas.specs()))
    totals = given(args, list(PublicLimits.specs()))
    if args.classroom and is_demo:
        raise WordlabError(f"A server is for a class or the public. Drop --classroom, --public or {PUBLIC_VARIABLE}.")
    if totals and not is_demo:
        raise WordlabError(f"--{next(iter(totals)).replace('_', '-')} is a limit of the public demo. Add --public.")
    if not is_shared and (quotas or not is_loopback(host)):
        raise WordlabError(
            f"Serving the network, and quotas, need --classroom and a passphrase in {PASSPHRASE}, or --public."
        )
    flags = {"server.address": host}
    if args.no_browser or is_shared:
        flags["server.headless"] = "true"
    if args.classroom:
        flags |= _prepare_class(Quotas.of(quotas))
    if is_demo:
        flags |= _prepare_demo(quotas | totals)
    if args.port is not None:
        flags["server.port"] = str(args.port)
    _check_address(host, args.port)
    if is_shared:
        port = args.port or _free_port(host)
        flags["server.port"] = str(port)
        # Naming the browser's address keeps Streamlit from asking an outside service for ours.
        flags["browser.serverAddress"] = socket.gethostname()
        os.environ.setdefault("MALLOC_ARENA_MAX", "2")  # or glibc keeps freed memory apart for each of many threads
        _print_links(host, port, "Anyone" if is_demo else "Students")
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(ROOT / "app.py")]
    command += [f"--{name}={value}" for name, value in flags.items()]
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
    return {"server.maxUploadSize": str(quotas.upload_mb)}


def _prepare_demo(limits: dict[str, str]) -> dict[str, str]:
    os.environ[PUBLIC_VARIABLE] = "1"
    if limits:
        os.environ[QUOTAS_VARIABLE] = json.dumps(limits)
    limits_from_environment()  # a bad value is reported now
    return {"server.maxMessageSize": "25"}


def _print_links(host: str, port: int, who: str) -> None:
    links = [f"  http://{f'[{each}]' if ':' in each else each}:{port}" for each in hosts(host)]
    told = [f"{who} on this network can open:", *links] if links else ["This machine is on no network yet."]
    print(*told, sep="\n", file=sys.stderr, flush=True)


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
