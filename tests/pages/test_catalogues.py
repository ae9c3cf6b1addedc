"""Every message has a translation, and nothing that a visitor reads goes round the catalogue."""

import html
import json
import re
from string import Formatter

import pytest
from babel.messages.pofile import write_po

from wordlab import engine
from wordlab.engine.corpus.options import CorpusOptions
from wordlab.engine.models import MODELS
from wordlab.engine.models.formula_parser import FUNCTIONS
from wordlab.engine.phrases import phrase, plural, sentences
from wordlab.pages.language import catalogues, recognised, speaking, translated
from wordlab.pages.language.update import source_messages
from wordlab.pages.lessons import course

from ..conftest import brief
from .test_learn import chinese_text, little_training, once_trained  # noqa: F401

TRANSLATED = [code for code in catalogues.languages() if code != catalogues.ENGLISH]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def parts_of(template):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name}


@pytest.fixture(scope="module")
def in_source():
    return [message for message in source_messages() if message.id]


@pytest.mark.parametrize("code", TRANSLATED)
def test_every_message_is_translated_with_the_same_named_parts(in_source, code):
    messages = catalogues.messages_of(code)
    assert len(in_source) > 1000
    assert {each.id for each in messages if each.id} == {each.id for each in in_source}, "run language/update.py"
    for wanted in in_source:
        found = messages[wanted.id]
        assert all(forms(found.string)) and not found.fuzzy, wanted.id
        assert parts_of(forms(found.string)[-1]) == parts_of(forms(wanted.id)[-1]), wanted.id


def test_a_stored_message_is_recognised_sentence_by_sentence():
    told = sentences(phrase("{model} cannot train.", model="GloVe"), phrase("Use longer texts, in one language."))
    with speaking("zh"):
        assert recognised(f"{told}") == translated(told) != told
        assert recognised("Nobody wrote this. Nor this.") == "Nobody wrote this. Nor this."
        assert translated("Text") == "Text"  # a user's word


def test_english_has_its_plurals():
    assert [translated(plural("{n} seed", "{n} seeds", n)) for n in (1, 2)] == ["1 seed", "2 seeds"]


_KEPT = r"\{[^}]*\}|<[^>]*>|\$\$.*?\$\$|\$[^$]*\$|\]\([^)]*\)|(?<=\| )[a-z_2]+(?= \| [A-Z])"


def made_up(text):
    """In Greek letters, but for named parts, markup, maths and the glossary's names of lessons."""
    return re.sub(f"({_KEPT})|[A-Za-z]", lambda found: found[1] or chr(0x3B1 + ord(found[0]) % 25), text, flags=re.S)


@pytest.fixture
def third_language(in_source, tmp_path, monkeypatch):
    """It is only a catalogue and a folder of lessons."""
    messages = catalogues.Catalog("el", fuzzy=False)
    for each in in_source:
        messages.add(each.id, tuple(map(made_up, each.id)) if each.pluralizable else made_up(each.id))
    with (tmp_path / "el.po").open("wb") as file:
        write_po(file, messages)
    (tmp_path / "el").mkdir()
    for path in (course.TEXT / "en").iterdir():
        (tmp_path / "el" / path.name).write_text(made_up(path.read_text(encoding="utf-8")), encoding="utf-8")
    monkeypatch.setattr(catalogues, "FOLDER", tmp_path)
    monkeypatch.setattr(course, "TEXT", tmp_path)
    catalogues.languages.cache_clear()
    yield "el"
    catalogues.languages.cache_clear()


_IN_CHARTS = ("name", "text", "ticktext", "label", "hovertemplate", "hovertext", "prefix", "x", "y")
_NOT_TEXT = r"<(style|script|code).*?</\1>|<[^>]*>|\{.*?\}|:material/\w+:|\$\$.*?\$\$|\$[^$]*\$|\]\([^)]*\)"
NAMES = set(
    """wordlab english glove wordrank skip gram lsa sgns ppmi svd pmi pca umap sne csv mrr weat minilm cpu simlex max
    log exp utf postgresql gpt embedding projector multilingual""".split()  # noqa: SIM905
)

# What one types in a command or a formula.
_KEYS = [*CorpusOptions.specs(), *(key for model in MODELS for key in model.specs()), *FUNCTIONS, "rivals"]
TYPED = re.findall("[a-z]+", " ".join(_KEYS))


def strings_in(value, is_shown=False):
    if isinstance(value, dict):
        for key, each in value.items():
            if key != "template":
                yield from strings_in(each, key in _IN_CHARTS)
    elif isinstance(value, list):
        for each in value:
            yield from strings_in(each, is_shown)
    elif isinstance(value, str) and is_shown:
        yield value


def shown_on(tab):
    """Prose, labels, help, choices and charts. Code and commands are English in every language."""
    for element in tab.app._tree:
        proto = getattr(element, "proto", None)
        if element.type == "plotly_chart":
            yield from strings_in(json.loads(proto.spec))
        elif element.type == "bidi_component":
            yield from json.loads(proto.json or "{}").get("texts", {}).values()
        elif element.type != "code":
            if 'aria-label="settings"' in getattr(proto, "body", ""):  # a run's, as one types them
                continue
            for field in ("body", "label", "help", "placeholder", "text"):
                yield getattr(proto, field, "")
            yield from (getattr(each, "content", each) for each in getattr(proto, "options", ()))


def english_on(tab, allowed=()):
    found = {}
    for text in shown_on(tab):
        plain = html.unescape(re.sub(_NOT_TEXT, " ", text if isinstance(text, str) else "", flags=re.S))
        if words := set(re.findall(r"[a-z]{3,}", plain.lower())) - NAMES - set(allowed):
            found[" ".join(plain.split())[:200]] = sorted(words)
    return found


VIEWS = [
    ("train", {}),
    ("train", {"more": ["formula", "ppmi-svd"], "range": "window", "glove.rate": 1e6}),
    ("words", {}),
    ("words", {"view": "bias"}),
    ("words", {"word": "没有这个词"}),
    ("map", {"projection": "pca"}),
    ("corpus", {}),
    ("ratios", {}),
    *(("ranks", {"ranks": part}) for part in ("all", "word", "bound", "fit")),
    *(("compare", {"compare": part}) for part in ("scores", "time", "words", "change")),
    ("tune", {}),
    ("tune", {"sweep": "search"}),
    ("runs", {}),
    ("report", {}),
]


@pytest.mark.parametrize(("page", "query"), VIEWS, ids=str)
def test_no_english_shows_in_a_made_up_language(tab, third_language, page, query):
    """The text is Chinese, so any English word is ours."""
    if page == "runs":
        query = {"open": brief(engine.load_corpus("chinese")).id}
    opened = tab(page, corpus="chinese", lang=third_language, **query)
    assert re.search("[α-ω]{5}", opened.text)
    has_keys = page in ("tune", "runs") or "more" in query
    assert english_on(opened, TYPED if has_keys else ()) == {}


@pytest.mark.parametrize("lesson", [12, 1, 13, 14, 15, 2, 3, 4, 5, 6, 7, 9, 10])
def test_no_english_shows_in_its_lessons(tab, third_language, little_training, lesson):  # noqa: F811
    learn = tab("learn", lesson=13, corpus="paste", sentence="我爱自然语言处理", lang=third_language)
    learn.set(made_up("Your text"), chinese_text(2000)).app.session_state["visit"].change(lesson=lesson)
    samples = {2: "ice-steam", 3: "ice-steam", 15: "analogies"}
    allowed = engine.load_corpus(samples[lesson]).words if lesson in samples else ()
    assert english_on(once_trained(learn.redraw()), allowed) == {}


def test_the_search_for_english_finds_some(tab, third_language, monkeypatch):
    monkeypatch.setattr("wordlab.pages.ratios.tr", lambda template, **parts: template.format(**parts))
    assert english_on(tab("ratios", corpus="chinese", lang=third_language))
