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
from wordlab.engine.phrases import listed, phrase, sentences, with_commas
from wordlab.engine.storage.manifest import ACTIVE, Status
from wordlab.engine.storage.pins import Credit
from wordlab.engine.storage.recipe import Recipe
from wordlab.engine.storage.request import Request
from wordlab.engine.storage.run import Run
from wordlab.engine.storage.trained import Trained

from ..charts.look import Pen, pens
from ..display.text import caption, friendly, note
from ..language import tr, translated
from ..shell.routes import page
from ..shell.views import FIRST_CORPUS, FIRST_MODELS, TRY, SetupView
from ..shell.visit import change, visit
from ..shell.visitor import workspace
from . import actions, inputs

MOST = 8
READING = phrase("Reading and counting the corpus…")
_SECOND_PRESS = 2.0  # seconds


@dataclass(frozen=True, eq=False)
class Shown:
    run: Trained
    pen: Pen

    @property
    def label(self) -> str:
        return self.pen.label

    def snapshot(self, epoch: int | None = None, kind: str = "sum") -> Snapshot:
        return Snapshot.of(self.run, epoch, kind)


def run_titles(runs: Sequence[Run]) -> dict[str, str]:
    """For a list to choose from. Runs of one name are told apart by when they began."""
    titles = names(runs)
    return {
        run.id: with_commas([title, began(run)]) if titles.count(title) > 1 else title
        for run, title in zip(runs, titles, strict=True)
    }


def began(run: Run) -> str:
    return time.strftime(tr("%d %b %H:%M:%S"), time.localtime(run.manifest.created))


def shown(runs: Sequence[Trained]) -> list[Shown]:
    labels = distinct_names(runs)
    return [Shown(*each) for each in zip(runs, pens([run.model.name for run in runs], labels), strict=True)]


def by_test(runs: Sequence[Shown], on_show: Sequence[Shown] = ()) -> list[tuple[SharedTest, list[Shown]]]:
    """The runs, in groups that answer the same questions. Any others `on_show` help to decide what those are."""
    tests = shared_tests([each.run for each in on_show or runs])
    groups = [(test, [each for each in runs if each.run in test.runs]) for test in tests]
    return [(test, takers) for test, takers in groups if takers]


def credit(runs: Sequence[Shown]) -> None:
    """Pins from here on name these runs as their source."""
    visit().drawing.credits = [Credit.of(each.run, each.label) for each in runs]
    if texts := dict.fromkeys(each.run.corpus.title for each in runs if each.run.has_text):
        visit().drawing.choices[tr("Text")] = translated(with_commas(texts))


def choose_runs(ids: Sequence[str] | None) -> None:
    """With None, `settle_runs` will choose."""
    tab = visit()
    tab.change(run=None if ids is None else tuple(ids), recipe=())
    tab.setup_seen = tab.shared.setup


def select(runs: Sequence[Run]) -> None:
    """Show these on every page, at their latest epoch."""
    choose_runs([run.id for run in runs])
    tab = visit()
    tab.saved_before = ()
    tab.views = {page: view.taking({"epoch": None, "zoom": ()}) for page, view in tab.views.items()}


def add_run(run: Run) -> None:
    """Show it beside whatever is on show."""
    choose_runs(list(dict.fromkeys([*(visit().shared.run or [TRY]), run.id])))


def drop_run(run: Run) -> None:
    choose_runs([id for id in visit().shared.run or () if id != run.id] or None)


def shows_try() -> bool:
    return TRY in (visit().shared.run or ())


def own_active() -> list[Run]:
    active = [run for run in workspace().runs()[0] if workspace().status(run) in ACTIVE]
    return [run for run in active if workspace().rights(run).delete]


def usual_runs() -> list[str]:
    """The ids of those that were last started together: the visitor's own, if she has any."""
    visible = workspace().runs()[0]
    own = [run for run in visible if workspace().rights(run).delete]
    return [run.id for run in first_to_show(own or visible)] if visible else []


def start(corpus: Corpus, models: Sequence[Model], paused: bool = False, longer: Sequence[int] = ()) -> list[Run]:
    """`Workspace.start`, for a button's work. Asked for the same again, while those runs train or a moment after they
    began, it gives them and starts nothing: that is a second press."""
    workspace().allow(corpus, models)
    request = (*(Request(corpus, model, tuple(longer)).key for model in models), paused)
    started = visit().started
    ids, when = started.get(request, ([], 0.0))
    visible = {run.id: run for run in workspace().runs()[0]}
    if ids and all(each in visible for each in ids):
        runs = [visible[each] for each in ids]
        if time.monotonic() - when < _SECOND_PRESS or any(workspace().status(run) in ACTIVE for run in runs):
            return runs
    runs = workspace().start(corpus, models, paused, longer)
    started[request] = [run.id for run in runs], time.monotonic()
    return runs


def _asked() -> list[tuple[str, str]]:
    """Each run's id and recipe, of which a link may give only one."""
    view = visit().shared
    return [each for each in zip_longest(view.run or (), view.recipe, fillvalue="") if any(each)][:MOST]


def settle_runs(is_workbench: bool) -> None:
    """Names the runs in the view, each with its recipe. Once named they stay, whatever is trained or shared later.
    One that is not here waits in the view."""
    tab = visit()
    if tab.shared.run is None and not tab.shared.recipe:
        wants_try = not own_active() if is_workbench else tab.shared.setup != SetupView()
        choose_runs([TRY] if wants_try else usual_runs() or [TRY])
    visible = {run.id: run for run in workspace().runs()[0]}
    settled = []
    for id, recipe in _asked():
        if run := visible.get(_find(id, recipe, visible)):
            own = Recipe.of(run)
            settled.append((run.id, str(own) if own.corpus else ""))
        else:
            settled.append((id, recipe))
    ids = tuple(id for id, _ in dict.fromkeys(settled))
    recipes = tuple(recipe for _, recipe in dict.fromkeys(settled))
    tab.change(run=ids if any(ids) else (), recipe=recipes if any(recipes) else ())


def chosen_runs() -> list[Run]:
    """The saved ones that are here."""
    visible = {run.id: run for run in workspace().runs()[0]}
    return [visible[id] for id, _ in _asked() if id in visible]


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
    here = [TRY, *(run.id for run in chosen_runs())]
    missing = [recipe for id, recipe in _asked() if id not in here]
    if not all(missing):
        note(
            tr("This link's run is not here, and the link does not say how to train it. Ask its owner to share it."),
            "warning",
        )
    with friendly():
        if recipes := [Recipe.parse(text) for text in missing if text]:
            runs = with_commas(
                phrase("{model} on {text}", model=each.model.title, text=catalogue()[each.corpus].title)
                for each in recipes
            )
            note(tr("This link's runs have not been trained here yet: {runs}.", runs=runs))
            # `settle_runs` then finds them by their recipes, and the rest of the link stays as it is.
            actions.submit(phrase("Train them"), partial(_train, recipes), READING, type="primary")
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
    label = phrase("Train {models}", models=listed(recipe.model.title for recipe in recipes))
    with st.container(horizontal=True, vertical_alignment="center"):
        actions.submit(label, lambda: select(_train(recipes)), READING, type="primary", icon=":material/play_arrow:")
        st.page_link(page("train"), label=tr("Or choose a text and settings on Train"), icon=":material/arrow_forward:")
    caption(
        tr("They learn from {text}, which takes under a minute on most machines.", text=catalogue()[FIRST_CORPUS].title)
    )


def run_list() -> None:
    titles = {TRY: tr("The current try"), **run_titles(workspace().runs()[0])}
    ids = [id for id, _ in _asked() if id in titles]
    offer = inputs.offering(titles)
    inputs.control(st.multiselect, tr("Runs"), "run", ids, choose_runs, **offer, max_selections=MOST, select_all=False)


def vector_kind(**options: Any) -> str:
    about = tr("Every word has a word vector u and a context vector v. Their sum is usually the best.")
    return inputs.choose(
        tr("Vectors"),
        "vectors",
        {"sum": tr("Summed, u + v"), "word": tr("Word, u"), "context": tr("Context, v")},
        help=about,
        **options,
    )


def epoch_choice(runs: Sequence[Shown], wanted: int | None) -> int | None:
    """None for the latest. Each run shows its snapshot at or before the chosen epoch. An epoch that training has not
    reached waits in the view. Dragged to its end, the slider follows the latest epoch again."""
    epochs = sorted({epoch for each in runs for epoch in each.run.manifest.snapshots})
    if len(epochs) < 2:
        caption(tr("These runs have only one set of vectors each, so there are no epochs to slide over."))
        return None

    def take(epoch: int) -> None:
        inputs.setter("epoch")(None if epoch == epochs[-1] else epoch)

    value = max((each for each in epochs if wanted is None or each <= wanted), default=epochs[0])
    inputs.control(st.select_slider, tr("Epoch"), "epoch", value, take, **inputs.offering(epochs))
    visit().drawing.choices[tr("Epoch")] = tr("{epoch} of {last}", epoch=value, last=epochs[-1])
    if wanted is not None and wanted > epochs[-1] and any(workspace().status(each.run) in ACTIVE for each in runs):
        caption(tr("Waiting for epoch {epoch}.", epoch=wanted))
    return value


def example_words(runs: Sequence[Shown], kind: str) -> list[str]:
    """Words that all of the runs have."""
    return examples(runs[0].run.corpus, kind, [each.run.corpus for each in runs[1:]])


def watched_word(label: str, corpora: Sequence[Corpus], is_optional: bool = False, **options: Any) -> str:
    """The word that follows the visitor from page to page. It gives way to an example on a text that lacks it, but a
    word that was typed for this text stays, so that the page can say what is wrong with it."""
    corpus = corpora[0]
    vocabulary = corpus.tokens.fingerprint, len(corpus.words)
    if st.session_state.get("word_in", vocabulary) != vocabulary and not known(corpus, [visit().shared.word])[0]:
        change(word="")
    st.session_state.word_in = vocabulary
    example = examples(corpus, "watch", corpora[1:])[0]
    word = visit().shared.word.strip() or ("" if is_optional else example)
    if is_optional and word:
        visit().drawing.choices[translated(label)] = word
    return inputs.control(st.text_input, label, "word", word, inputs.setter("word"), placeholder=example, **options)


def known_or(corpus: Corpus, typed: str, usual: str) -> str:
    found, problems = known(corpus, [typed])
    for problem in problems:
        note(sentences(problem, phrase("This shows “{word}” meanwhile.", word=usual)), "warning")
    return found[0] if found else usual
