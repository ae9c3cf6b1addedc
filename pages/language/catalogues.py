"""The gettext catalogues. They are compiled as they are first used, so no .mo file can be out of date."""

import io
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

from babel import Locale
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

ENGLISH = "en"
FOLDER = Path(__file__).parent


@cache
def languages() -> dict[str, str]:
    """Each one's own name, by its code."""
    codes = [ENGLISH, *sorted(path.stem for path in FOLDER.glob("*.po"))]
    return {code: Locale.parse(code).display_name or code for code in codes}


@cache
def messages_of(code: str) -> Catalog:
    with (FOLDER / f"{code}.po").open("rb") as file:
        return read_po(file, locale=code)


@cache
def catalogue(code: str) -> NullTranslations:
    if code == ENGLISH:
        return NullTranslations()
    compiled = io.BytesIO()
    write_mo(compiled, messages_of(code))
    compiled.seek(0)
    return GNUTranslations(compiled)
