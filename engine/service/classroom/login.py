"""Who is in the class: passphrases, personal codes, and the signed pass that a browser keeps in a cookie."""

import base64
import hashlib
import hmac
import ipaddress
import os
import re
import secrets
import textwrap
import time
import unicodedata
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from cachetools import TTLCache

from ...errors import WordlabError
from ...files import home

PASSPHRASE = "WORDLAB_PASSPHRASE"
TEACHER_PASSPHRASE = "WORDLAB_TEACHER_PASSPHRASE"
COOKIE = "wordlab_pass"
TRIES = 10  # wrong passphrases, or wrong codes, from one address in a minute; a class behind one router shares them
MINUTE = 60.0
_BY_CODE = "id-"  # starts a pass that names its holder outright, in place of a secret


class TooManyTries(WordlabError):
    pass


@dataclass(frozen=True)
class Visitor:
    id: str  # safe to store and show: a hash of the secret in the pass
    is_teacher: bool


def visitor_id(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()[:16]


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def _plain(typed: str) -> bytes:
    return unicodedata.normalize("NFKC", typed.strip()).encode("utf-8", "replace")


def passphrases() -> tuple[str, str]:
    """The class's and the teacher's."""
    everyone, teacher = (os.environ.get(name, "").strip() for name in (PASSPHRASE, TEACHER_PASSPHRASE))
    if not everyone:
        raise WordlabError(
            "A classroom needs a passphrase. Put one in the environment variable {variable}.", variable=PASSPHRASE
        )
    if _plain(everyone) == _plain(teacher):
        raise WordlabError(
            "The two passphrases are the same. Put another in {variable}, or unset it.", variable=TEACHER_PASSPHRASE
        )
    return everyone, teacher


class Login:
    def __init__(self, everyone: str, teacher: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._phrases = {False: _plain(everyone), **({True: _plain(teacher)} if teacher else {})}
        self._key = _server_key()
        self._clock = clock
        self._wrong: TTLCache[tuple[str, str], deque[float]] = TTLCache(100_000, MINUTE, clock)

    def admit(self, typed: str, address: str, old_pass: str = "", code: str = "") -> str:
        """A pass for whoever typed this. It has the identity of `code`, or else that of the old pass, so that a change
        of passphrase loses no work."""
        self._limit("passphrase", address)
        for is_teacher, phrase in self._phrases.items():
            if hmac.compare_digest(_plain(typed), phrase):
                secret = _BY_CODE + self._id_of(code, address) if code.strip() else self._secret_of(old_pass)
                return f"{secret}.{self._sign(secret, b'')}.{self._sign(secret, b'%d' % is_teacher + phrase)}"
        self._count_wrong("passphrase", address)
        raise WordlabError("That is not the passphrase. Ask your teacher for it.")

    def visitor(self, shown: str | None) -> Visitor | None:
        secret = (shown or "").partition(".")[0]
        signature = (shown or "").rpartition(".")[2]
        for is_teacher, phrase in self._phrases.items():
            if self._same(signature, secret, b"%d" % is_teacher + phrase):
                id = secret.removeprefix(_BY_CODE) if secret.startswith(_BY_CODE) else visitor_id(secret)
                return Visitor(id, is_teacher)
        return None

    def code_of(self, id: str) -> str:
        """The id and its signature, in four groups of five characters. So the server stores no list of codes."""
        letters = base64.b32encode(bytes.fromhex(id + self._sign(id, b"code 1")[:8])).decode().rstrip("=")
        return "-".join(textwrap.wrap(letters, 5))

    def _id_of(self, code: str, address: str) -> str:
        """Case, spaces and dashes do not matter, and 0, 1 and 8 are read as the letters that they look like."""
        self._limit("code", address)
        letters = re.sub(rb"[^A-Z0-9]", b"", _plain(code).upper()).translate(bytes.maketrans(b"018", b"OIB"))
        with suppress(ValueError):
            id = base64.b32decode(letters + b"====")[:8].hex()
            if hmac.compare_digest(letters, self.code_of(id).replace("-", "").encode()):
                return id
        self._count_wrong("code", address)
        raise WordlabError("That is not a personal code of this class. Check it, or leave the box empty to start anew.")

    def _secret_of(self, old_pass: str) -> str:
        secret, _, rest = old_pass.partition(".")
        return secret if self._same(rest.partition(".")[0], secret, b"") else secrets.token_hex(16)

    def _limit(self, kind: str, address: str) -> None:
        wrong = self._wrong.get((kind, address), deque())
        if len(wrong) == TRIES and (wait := wrong[0] + MINUTE - self._clock()) > 0:
            raise TooManyTries(
                "There have been too many wrong tries. Wait {seconds:.0f} seconds, then try again.", seconds=wait + 0.5
            )

    def _count_wrong(self, kind: str, address: str) -> None:
        wrong = self._wrong.get((kind, address), deque(maxlen=TRIES))
        wrong.append(self._clock())
        self._wrong[kind, address] = wrong

    def _sign(self, secret: str, claim: bytes) -> str:
        return hmac.new(self._key, _plain(secret) + b"." + claim, "sha256").hexdigest()[:32]

    def _same(self, signature: str, secret: str, claim: bytes) -> bool:
        return hmac.compare_digest(_plain(signature), self._sign(secret, claim).encode())


def _server_key() -> bytes:
    """Kept on disk, for its owner alone, so that passes outlast a restart."""
    path = home() / "classroom-key-1"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)
    if len(path.read_bytes()) != 32:
        path.write_bytes(secrets.token_bytes(32))
    return path.read_bytes()
