"""Phrases are English to the engine, and each message in the source is one that a catalogue can translate."""

import ast
import copy
import json
from collections.abc import Iterator
from string import Formatter

import pytest

from wordlab.engine.errors import OptionError, WordlabError
from wordlab.engine.phrases import Phrase, listed, phrase, plural, sentences
from wordlab.pages.language.update import ERRORS, source_files


def test_phrases_read_as_english() -> None:
    seeds = plural("{n:,} seed", "{n:,} seeds", 1200)
    told = sentences(phrase("It has {seeds}.", seeds=seeds), "", listed("abc"))
    assert told == "It has 1,200 seeds. a, b and c"
    assert json.loads(json.dumps({told: told})) == {told: told}


@pytest.mark.parametrize(
    "error", [WordlabError("No {word}.", word="{ice}"), OptionError("No {word}.", "column", word="{ice}")]
)
def test_a_phrase_survives_an_error_and_a_copy(error: WordlabError) -> None:
    for told in (str(error), copy.deepcopy(str(error)), str(WordlabError(str(error)))):
        assert told == "No {ice}."
        assert isinstance(told, Phrase)
        assert told.template == "No {word}."
        assert told.parts == {"word": "{ice}"}


def _messages() -> Iterator[tuple[str, list[ast.expr], set[str | None]]]:
    """Each call's place, its templates, and the names of the parts that it gives."""
    for path in source_files():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if not isinstance(node, ast.Call):
                continue
            name = ast.unparse(node.func).rpartition(".")[2]
            if name in (*ERRORS, "tr", "phrase", "plural"):
                templates = node.args[:2] if name == "plural" else node.args[:1]
                given = {keyword.arg for keyword in node.keywords}
                yield f"{path}:{node.lineno}", templates, given


def test_no_template_is_glued_together() -> None:
    glued = ast.JoinedStr | ast.BinOp | ast.IfExp | ast.BoolOp
    assert [place for place, templates, _ in _messages() if any(isinstance(each, glued) for each in templates)] == []


def test_each_template_is_given_exactly_its_parts() -> None:
    wrong = []
    for place, templates, given in _messages():
        literals = [str(each.value) for each in templates if isinstance(each, ast.Constant)]
        if not literals or None in given:  # as in **parts
            continue
        named = {name for literal in literals for _, name, _, _ in Formatter().parse(literal) if name is not None}
        if len(templates) == 2:
            named.discard("n")  # a plural's count is given by position
        if named != given:
            wrong.append(place)
    assert wrong == []
