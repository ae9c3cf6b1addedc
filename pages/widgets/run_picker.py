"""Choosing runs. The choice follows the visitor from page to page, and a link carries how to train them again."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby, zip_longest
from typing import Any

import streamlit as st
from wordlab.engine.analysis.figures import SharedTest, shared_tests
from wordlab.engine.analysis.listing import distinct_names, first_to_show, names
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.analysis.words import known
from wordlab.engine.corpus.catalogue import catalogue
from wordlab.engine.corpus.corpus import Corpus, load_corpus
from wordlab.engine.corpus.examples import examples
from wordlab.engine.corpus.options import CorpusOptions
from wordlab.engine.errors import WordlabError
from wordlab.engine.models import make_model
from wordlab.engine.models.base import Model
from wordlab.engine.storage.manifest import ACTIVE, Status
from wordlab.engine.storage.pins import Source
from wordlab.engine.storage.recipe import Recipe
from wordlab.engine.storage.request import Request
from wordlab.engine.storage.run import Run
from wordlab.engine.storage.trained import Trained

from ..charts.look import Pen, pens
from ..shell.keys import SETUP_KEYS, is_among
from ..shell.routes import page
from ..shell.visit import TRY, visit
from ..shell.visitor import FIRST_CORPUS, FIRST_MODELS, workspace
from . import actions, link
from .text import caption, friendly, note

MOST = 8
READING = "Reading and counting the corpus…"
_SECOND_PRESS = 2.0  # seconds


@dataclass(frozen=True, eq=False)
class Shown:
    run: Trained
    pen: Pen

    @property
    def label(self) -> str:
        return self.pen.label

    def view(self, epoch: int | None = None, kind: str = "sum") -> Snapshot:
        return Snapshot.of(self.run, epoch, kind)


def run_titles(runs: Sequence[Run]) -> dict[str, str]:
    """For a list to choose from. The end of the id keeps them distinct."""
    return {run.id: f"{name} #{run.id[-4:]}" for run, name in zip(runs, names(runs), strict=True)}


def shown(runs: Sequence[Trained]) -> list[Shown]:
    labels = distinct_names(runs)
    return [Shown(*each) for each in zip(runs, pens([run.model.name for run in runs], labels), strict=True)]


def by_test(runs: Sequence[Shown], on_show: Sequence[Shown] = ()) -> list[tuple[SharedTest, list[Shown]]]:
    """The runs, in groups that answer the same questions. Any others `on_show` have a say in what those are."""
    tests = shared_tests([each.run for each in on_show or runs])
    groups = [(test, [each for each in runs if each.run in test.runs]) for test in tests]
    return [(test, takers) for test, takers in groups if takers]


def credit(runs: Sequence[Shown]) -> None:
    """Pins from here on name these runs as their source."""
    visit().on_show = [Source.of(each.run, each.label) for each in runs]


def select(runs: Sequence[Run]) -> None:
    """Show these on every page, at their latest epoch."""
    link.kept().update(run=[run.id for run in runs], missing=[], saved_before=[])
    link.forget("epoch")
    link.kept("train")["settings_drawn"] = None


def add_run(run: Run) -> None:
    """Show it beside whatever is on show."""
    link.kept()["run"] = list(dict.fromkeys([*(link.kept().get("run") or [TRY]), run.id]))


def shows_try() -> bool:
    chosen = link.kept().get("run", link.opened("run"))
    return TRY in (chosen or ())


def start(corpus: Corpus, models: Sequence[Model], paused: bool = False, longer: Sequence[int] = ()) -> list[Run]:
    """`Workspace.start`, for a button's work. Asked for the same again, while those runs train or a moment after they
    began, it gives them and starts nothing: that is a second press."""
    workspace().allow(corpus, models)
    request = (*(Request(corpus, model, tuple(longer)).key for model in models), paused)
    started = link.kept().setdefault("started", {})
    ids, when = started.get(request, ([], 0.0))
    visible = {run.id: run for run in workspace().runs()[0]}
    if ids and all(each in visible for each in ids):
        runs = [visible[each] for each in ids]
        if time.monotonic() - when < _SECOND_PRESS or any(workspace().status(run) in ACTIVE for run in runs):
            return runs
    runs = workspace().start(corpus, models, paused, longer)
    started[request] = [run.id for run in runs], time.monotonic()
    return runs


def current_runs(visible: Sequence[Run], may_be_try: bool = True) -> list[Run]:
    """The saved runs among the visitor's choice, or the link's. With neither, those that were last started together,
    or else the current try. Once shown they stay, whatever is trained or shared later."""
    kept = link.kept()
    by_id = {run.id: run for run in visible}
    if "run" not in kept and (link.opened("run") or link.opened("recipe")):
        asked = [each for each in zip_longest(link.opened("run"), link.opened("recipe"), fillvalue="") if any(each)]
        kept.update(run=[TRY] if shows_try() else [], missing=[each for each in asked if each[0] != TRY][:MOST])
    ids = kept.get("run")
    if kept.get("missing"):
        found = {each: _find(each[0], each[1], by_id) for each in kept["missing"]}
        ids = list(dict.fromkeys([*(ids or ()), *filter(None, found.values())]))
        kept.update(run=ids, missing=[each for each, run in found.items() if not run])
    chosen = [by_id[each] for each in ids or () if each in by_id][:MOST]
    if not chosen and ids != [] and not shows_try():
        has_setup = any(is_among(key, SETUP_KEYS) for key in visit().address)
        if may_be_try and (not visible or has_setup):
            kept["run"] = [TRY]
        elif visible:
            chosen = first_to_show([run for run in visible if workspace().rights(run).delete] or visible)[:MOST]
            kept["run"] = [run.id for run in chosen]
    listed = [(run.id, str(recipe) if (recipe := Recipe.of(run)).corpus else "") for run in chosen]
    listed += kept.get("missing", [])
    listed += [(TRY, "")] if shows_try() else []
    for at, key in enumerate(("run", "recipe")):
        link.publish(key, [each[at] for each in listed] if any(each[at] for each in listed) else [])
    return chosen


def _find(id: str, recipe: str, visible: dict[str, Run]) -> str:
    """The id of a link's run, or of the newest one with its recipe. Empty if there is neither."""
    if id in visible:
        return id
    with suppress(WordlabError):
        wanted = str(Recipe.parse(recipe))
        for run in visible.values():
            if str(Recipe.of(run)) == wanted and workspace().status(run) in (Status.FINISHED, *ACTIVE):
                return run.id
    return ""


def offer_missing() -> bool:
    """Whether the link named runs that are not here, in which case it offers to train them."""
    missing = [recipe for _, recipe in link.kept().get("missing", [])]
    if not all(missing):
        note(
            "This link's run is not here, and the link does not say how to train it. Ask its owner to share it.",
            "warning",
        )
    with friendly():
        if recipes := [Recipe.parse(text) for text in missing if text]:
            note(f"This link's runs have not been trained here yet: {'; '.join(map(str, recipes))}.")
            # `current_runs` then finds them by their recipes, and the rest of the link stays as it is.
            actions.submit("Train them", partial(_train, recipes), READING, type="primary")
    return bool(missing)


def _train(recipes: Sequence[Recipe]) -> list[Run]:
    runs = []
    for (name, options, longer), same in groupby(recipes, lambda r: (r.corpus, r.options, r.longer)):
        if not catalogue()[name].at_hand:
            workspace().allow_download()
        runs += start(load_corpus(name, options), [recipe.model for recipe in same], longer=longer)
    return runs


def offer_first_runs() -> None:
    """One click trains the usual models, and stays on this page."""
    recipes = [Recipe(FIRST_CORPUS, CorpusOptions(), make_model(name)) for name in FIRST_MODELS]
    titles = " and ".join(recipe.model.title for recipe in recipes)
    with st.container(horizontal=True, vertical_alignment="center"):
        actions.submit(
            f"Train {titles}", lambda: select(_train(recipes)), READING, type="primary", icon=":material/play_arrow:"
        )
        st.page_link(page("train"), label="Or choose a text and settings on Train", icon=":material/arrow_forward:")
    caption(f"They learn from {catalogue()[FIRST_CORPUS].title}, which takes under a minute on most machines.")


def run_list(visible: Sequence[Run], chosen: Sequence[Run]) -> None:
    ids = ([TRY] if shows_try() else []) + [run.id for run in chosen]
    titles = {TRY: "The current try", **run_titles(visible)}
    link.control(
        st.multiselect,
        "Runs",
        "run",
        ids,
        ids,
        False,
        options=list(titles),
        format_func=titles.get,
        max_selections=MOST,
        select_all=False,
    )


def vector_kind(**options: Any) -> str:
    about = "Every word has a word vector u and a context vector v. Their sum is usually the best."
    return link.choose(
        "Vectors",
        "vectors",
        {"sum": "Summed, u + v", "word": "Word, u", "context": "Context, v"},
        help=about,
        **options,
    )


def epoch_choice(runs: Sequence[Shown]) -> int | None:
    """None for the latest. Each run shows its snapshot at or before the chosen epoch. An epoch that training has not
    reached waits in the address. Dragged to its end, the slider follows the latest epoch again."""
    epochs = sorted({epoch for each in runs for epoch in each.run.manifest.snapshots})
    wanted = link.value_of("epoch", None, lambda texts: int(texts[-1]))
    if wanted is not None and wanted == link.kept().get("last_epoch") != link.kept().get("shown_epoch"):
        link.forget("epoch")
        wanted = None
    link.publish("epoch", [] if wanted is None else [str(wanted)])
    if len(epochs) < 2:
        caption("These runs have one snapshot each, so there are no epochs to slide over.")
        return None
    value = max((each for each in epochs if wanted is None or each <= wanted), default=epochs[0])
    link.kept().update(last_epoch=epochs[-1], shown_epoch=value)
    link.control(st.select_slider, "Epoch", "epoch", value, None, False, options=epochs)
    if wanted is not None and wanted > epochs[-1] and any(workspace().status(each.run) in ACTIVE for each in runs):
        caption(f"Waiting for epoch {wanted}.")
    return value


def watched_word(label: str, corpus: Corpus, is_optional: bool = False, **options: Any) -> str:
    """The word that follows the visitor from page to page. It gives way to an example on a text that lacks it, but a
    word that was typed for this text stays, so that the page can say what is wrong with it."""
    word, text = link.value_of("word", "", lambda texts: texts[-1]), (corpus.tokens.fingerprint, len(corpus.words))
    if link.kept().get("word_in", text) != text and not known(corpus, [word])[0]:
        link.forget("word")
    link.kept()["word_in"] = text
    return link.text(label, "word", "" if is_optional else examples(corpus, "watch")[0], **options)


def known_or(corpus: Corpus, typed: str, usual: str) -> str:
    found, problems = known(corpus, [typed])
    for problem in problems:
        note(f"{problem} This shows “{usual}” meanwhile.", "warning")
    return found[0] if found else usual
