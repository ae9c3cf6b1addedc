"""Bring each catalogue up to date with the source: python -m wordlab.pages.language.update [NEW_CODE]"""

import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from wordlab.engine.corpus.catalogue import catalogue
from wordlab.engine.files import ROOT

from .catalogues import ENGLISH, FOLDER, languages, messages_of

ERRORS = ("WordlabError", "OptionError", "NoColumn", "NotText", "CutOff", "Full", "TooManyTries", "OutOfTime")
# Which arguments of each function are messages. A setting has two, and Babel takes one at a time.
_KEYWORDS = {**dict.fromkeys(["tr", "phrase", *ERRORS], (1,)), "plural": (1, 2), "setting": (2,)}
_HELP = {"setting": (3,)}
_ENGLISH_ONLY = ("cli", "api")


def source_files() -> Iterator[Path]:
    for folder in ("engine", "pages"):
        for path in sorted((ROOT / folder).rglob("*.py")):
            if path.parent.name not in _ENGLISH_ONLY:
                yield path


def source_messages() -> Catalog:
    found = Catalog()
    for path in source_files():
        for keywords in (_KEYWORDS, _HELP):
            for _line, message, _comments, _context in extract_from_file("python", path, keywords):
                found.add(message, locations=[(path.relative_to(ROOT).as_posix(), 0)])
    for entry in catalogue().values():
        for message in (entry.title, entry.about):
            found.add(f"{message}", locations=[("sample_corpora/catalogue.json", 0)])
    return found


def update(code: str, source: Catalog) -> None:
    messages = messages_of(code) if code in languages() else Catalog(code, fuzzy=False)
    messages.update(source, no_fuzzy_matching=True, update_creation_date=False)
    for message in messages:
        message.flags.clear()  # Babel takes any % for printf's
    with (FOLDER / f"{code}.po").open("wb") as file:
        write_po(file, messages, width=120, omit_header=True, ignore_obsolete=True, include_lineno=False)


if __name__ == "__main__":
    in_source = source_messages()
    for each in {*languages(), *sys.argv[1:]} - {ENGLISH}:
        update(each, in_source)
