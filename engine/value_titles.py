"""What the app calls the values that a setting can take. Links and commands keep the values themselves."""

from typing import Any

from .phrases import phrase
from .settings import spelled

_TITLES = (
    phrase("auto"),
    phrase("on"),
    phrase("off"),
    phrase("quick"),
    phrase("standard"),
    phrase("thorough"),
    phrase("tuned"),
    phrase("published"),
    phrase("harmonic"),
    phrase("uniform"),
    phrase("words"),
    phrase("whitespace"),
    phrase("chinese"),
    phrase("characters"),
    phrase("lines"),
    phrase("paragraphs"),
    phrase("remove"),
    phrase("keep"),
    phrase("hinge"),
    phrase("logistic"),
    phrase("log"),
    phrase("inverse-log"),
    phrase("power"),
    phrase("identity"),
    phrase("capped"),
    phrase("total"),
    phrase("sampled"),
    phrase("two-stage"),
    phrase("reference"),
    phrase("fused"),
)


def value_title(value: Any, digits: int = 15) -> str:
    """As `spelled`, but a phrase if the value is a word of ours. It is not for text that a user typed."""
    text = spelled(value, digits)
    return next((title for title in _TITLES if title == text), text)
