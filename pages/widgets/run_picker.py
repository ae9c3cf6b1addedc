"""Choosing runs. The choice follows the visitor from page to page, and a link carries how to train them again."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby, zip_longest
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from wordlab.engine.analysis.figures import SharedTest, shared_tests
from wordlab.engine.analysis.listing import distinct_names, latest_batch, names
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
from wordlab.engine.storage.run import Run
from wordlab.engine.storage.trained import Trained

from ..charts.look import Pen, pens
from ..shell.routes import page
from ..shell.visit import visit
from ..shell.visitor import FIRST_CORPUS, FIRST_MODELS, workspace
from . import actions, link
from .progress import follow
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
    link.kept().update(run=[run.id for run in runs], missing=[])
    link.forget("epoch")
    link.kept("train").update(showing="runs", settings_drawn=None)


def start(corpus: Corpus, models: Sequence[Model], paused: bool = False, longer: Sequence[int] = ()) -> list[Run]:
    """`Workspace.start`, for a button's work. Asked for the same again, while those runs train or a moment after they
    began, it gives them and starts nothing: that is a second press."""
    request = (corpus.tokens.fingerprint, corpus.options, tuple(models), paused, tuple(longer))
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


def current_runs(visible: Sequence[Run]) -> list[Run]:
    """The visitor's choice, or the link's, or else the runs that were last started together. Once shown they stay,
    whatever is trained or shared later."""
    kept, by_id = link.kept(), {run.id: run for run in visible}
    if "run" not in kept and (link.opened("run") or link.opened("recipe")):
        asked = zip_longest(link.opened("run"), link.opened("recipe"), fillvalue="")
        kept.update(run=[], missing=[each for each in asked if any(each)][:MOST])
    ids = link.value_of("run", None, list)
    if kept.get("missing"):
        found = {each: _find(each[0], each[1], by_id) for each in kept["missing"]}
        ids = list(dict.fromkeys([*ids, *filter(None, found.values())]))
        kept.update(run=ids, missing=[each for each, run in found.items() if not run])
    chosen = [by_id[each] for each in ids or () if each in by_id][:MOST]
    if visible and not chosen and ids != []:
        chosen = latest_batch([run for run in visible if workspace().rights(run).delete] or visible)[:MOST]
        kept["run"] = [run.id for run in chosen]
    listed = [(run.id, str(recipe) if (recipe := Recipe.of(run)).corpus else "") for run in chosen]
    listed += kept.get("missing", [])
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
    ids, titles = [run.id for run in chosen], run_titles(visible)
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


def pick_runs(purpose: str, place: DeltaGenerator | None = None) -> list[Shown]:
    """The chosen runs that have vectors. If there are none, says what the page is for and ends it."""
    visible = workspace().runs()[0]
    chosen = current_runs(visible)
    if visible:
        with place or st.container():
            run_list(visible, chosen)
    offered, everything = offer_missing(), shown(chosen)
    follow([(each.run, each.pen) for each in everything])
    ready = []
    for each in everything:
        try:
            if each.run.epoch >= 0 and each.run.corpus and each.view().vectors:
                ready.append(each)
            elif workspace().status(each.run) not in ACTIVE:
                caption(f"{each.label} has no vectors. {each.run.message}")
        except WordlabError as error:
            note(str(error), "warning")
    if not ready:
        if not offered and not any(workspace().status(run) in ACTIVE for run in chosen):
            note(f"{purpose} {'Choose a run above.' if visible else 'There are no runs yet.'}")
            if not any(run.epoch >= 0 for run in visible):
                offer_first_runs()
        st.stop()
    credit(ready)
    return ready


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
