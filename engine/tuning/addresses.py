"""Keeping a storage address's password out of every message."""

import re
from urllib.parse import unquote

_PASSWORDS = re.compile(r"://[^:/@\s]*:(.+)@|password=([^&\s]+)", re.IGNORECASE)


def without_passwords(message: str, address: str | None = None) -> str:
    """`message`, with the passwords that `address` holds (by default, that it holds itself) starred out."""
    for found in _PASSWORDS.findall(message if address is None else address):
        password = "".join(found)
        for form in (password, unquote(password), *password.split("@")):  # a driver may quote a part of it
            message = message.replace(form, "***") if form else message
    return message
