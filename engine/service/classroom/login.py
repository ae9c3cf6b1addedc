"""Who is in the class: passphrases, and the signed pass that a browser keeps in a cookie."""

import hashlib
import hmac
import ipaddress
import os
import secrets
import time
import unicodedata
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from cachetools import TTLCache

from ...errors import WordlabError
from ...files import home

PASSPHRASE, TEACHER_PASSPHRASE = "WORDLAB_PASSPHRASE", "WORDLAB_TEACHER_PASSPHRASE"
COOKIE = "wordlab_pass"
TRIES, MINUTE = 10, 60.0  # wrong passphrases from one address; a class behind one router shares them


class TooManyTries(WordlabError):
    pass


@dataclass(frozen=True)
class Visitor:
    id: str  # safe to store and show: a hash of the secret in the pass
    is_teacher: bool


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
        raise WordlabError(f"A classroom needs a passphrase. Put one in the environment variable {PASSPHRASE}.")
    if _plain(everyone) == _plain(teacher):
        raise WordlabError(f"The two passphrases are the same. Put another in {TEACHER_PASSPHRASE}, or unset it.")
    return everyone, teacher


class Login:
    def __init__(self, everyone: str, teacher: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._phrases = {False: _plain(everyone), **({True: _plain(teacher)} if teacher else {})}
        self._key, self._clock = _server_key(), clock
        self._wrong: TTLCache[str, deque[float]] = TTLCache(100_000, MINUTE, clock)

    def admit(self, typed: str, address: str, old_pass: str = "") -> str:
        """A pass for whoever typed this. An old one keeps its identity, and so its runs, if the passphrase changed."""
        wrong = self._wrong.get(address) or deque(maxlen=TRIES)
        if len(wrong) == TRIES and (wait := wrong[0] + MINUTE - self._clock()) > 0:
            raise TooManyTries(f"Too many wrong passphrases. Wait {wait + 0.5:.0f} seconds, then try again.")
        for is_teacher, phrase in self._phrases.items():
            if hmac.compare_digest(_plain(typed), phrase):
                secret, _, rest = old_pass.partition(".")
                secret = secret if self._same(rest.partition(".")[0], secret, b"") else secrets.token_hex(16)
                return f"{secret}.{self._sign(secret, b'')}.{self._sign(secret, b'%d' % is_teacher + phrase)}"
        wrong.append(self._clock())
        self._wrong[address] = wrong
        raise WordlabError("That is not the passphrase. Ask your teacher for it.")

    def visitor(self, shown: str | None) -> Visitor | None:
        secret, signature = (shown or "").partition(".")[0], (shown or "").rpartition(".")[2]
        for is_teacher, phrase in self._phrases.items():
            if self._same(signature, secret, b"%d" % is_teacher + phrase):
                return Visitor(hashlib.sha256(secret.encode()).hexdigest()[:16], is_teacher)
        return None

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
