"""Tune: vary one setting, or search many."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import streamlit as st

from wordlab.engine.analysis.verdict import why_left_out
from wordlab.engine.corpus.catalogue import catalogue
from wordlab.engine.corpus.options import CorpusOptions
from wordlab.engine.errors import WordlabError
from wordlab.engine.measures.questions import standard_questions
from wordlab.engine.models import MODELS, model_class
from wordlab.engine.phrases import phrase
from wordlab.engine.settings import Spec, spelled
from wordlab.engine.solver_settings import PRESETS
from wordlab.engine.tuning import background
from wordlab.engine.tuning.plan import USUAL, Plan, Range, comparable_groups, searchable, some_values
from wordlab.engine.tuning.studies import Studies
from wordlab.engine.value_titles import value_title
from wordlab.pages.controls import actions, inputs
from wordlab.pages.controls.corpus_picker import corpus_choice, corpus_input, load, options_in, text_in
from wordlab.pages.controls.forms import settings_form
from wordlab.pages.controls.run_picker import READING
from wordlab.pages.display.text import caption, friendly, note
from wordlab.pages.language import tr, translated
from wordlab.pages.shell.views import FIRST_MODELS, TYPED, SetupView, family
from wordlab.pages.shell.visit import change, visit
from wordlab.pages.shell.visitor import workspace
from wordlab.pages.tuning.study import studies_view

GOALS = {
    "content-rank": phrase("Content rank"),
    "relatedness": phrase("Relatedness"),
    "rank": phrase("Rank over all pairs"),
    "WS-353": "WS-353",
    "SimLex-999": "SimLex-999",
    "analogies": phrase("Analogies"),
}
TEST_SETS = {"WS-353": "WS-353", "SimLex-999": "SimLex-999", "analogies": "Google analogies"}  # by goal
UNITS = {"trials": phrase("trials"), "minutes": phrase("minutes")}


@dataclass(frozen=True)
class TuneView(SetupView):
    study: tuple[str, ...] | None = None
    sweep: str = "one"
    tuned: str = "both"
    goal: str = "content-rank"
    trial_preset: str = "quick"
    vary: str = "rate"
    repeats: int = 2
    search: tuple[str, ...] | None = None
    budget: int = 20
    unit: str = "trials"
    typed: Mapping[str, str] = family(
        {f"{kind}.{name}": TYPED for kind in ("values", "range") for model in MODELS for name in searchable(model.name)}
    )


def show(view: TuneView) -> None:
    form = st.container()
    results = st.container()
    elsewhere = st.container()
    with elsewhere:
        address = storage_address()
    studies = background.studies_at(address)
    plans = background.visible(studies, workspace())
    title = tr("A new sweep") if plans else tr("Your first sweep")
    key = f"form-{len(plans)}"  # so that it folds away when a sweep has started
    with form, st.expander(title, expanded=not plans, key=key), friendly():
        setup(studies)
    with results:
        if not plans:
            note(
                phrase(
                    "A sweep trains a model many times with different settings. "
                    "Its trials will appear here as they end."
                )
            )
            return
        titles = {name: f"{name} ({', '.join(plan.space)})" for name, plan in plans.items()}
        latest = list(plans)[: len(FIRST_MODELS)]  # one sweep may have started both
        newest = comparable_groups({name: plans[name] for name in latest})[0]
        chosen = inputs.several(tr("Studies"), "study", titles, newest, max_selections=4)
        for group in comparable_groups({name: plans[name] for name in chosen}):
            studies_view(studies, {name: chosen.index(name) + 1 for name in group})


def storage_address() -> str | None:
    if not workspace().is_teacher:
        return None
    with st.expander(tr("Follow studies in a shared database")):
        about = tr(
            "Start wordlab sweep --study NAME --storage ADDRESS on each machine. Leave this empty for the usual store."
        )
        address = st.text_input(
            tr("Storage address"),
            key="storage",
            persist_state="session",  # it may hold a password, so it is in no view
            type="password",
            placeholder="postgresql://…",
            help=about,
            autocomplete="off",
        )
        return address.strip() or None


def setup(studies: Studies) -> None:
    first_row = st.container(horizontal=True, vertical_alignment="bottom")
    with first_row:
        mode = inputs.switch(tr("Kind"), "sweep", {"one": tr("One setting at a time"), "search": tr("Search")})
        corpus_choice()
        models = {model.name: model.title for model in MODELS} | {"both": "GloVe + WordRank"}
        chosen = inputs.choose(tr("Model"), "tuned", models)
    corpus_input()
    left_out = uncovered_goals()
    with first_row:
        goal = inputs.choose(tr("Goal"), "goal", {name: title for name, title in GOALS.items() if name not in left_out})
    if left_out:
        caption(why_left_out([TEST_SETS[name] for name in left_out]))
    names = list(FIRST_MODELS) if chosen == "both" else [chosen]
    first, *others = map(searchable, names)
    specs = {name: spec for name, spec in first.items() if all(name in other for other in others)}
    titles = {name: tr("{name} ({detail})", name=spec.label, detail=name) for name, spec in specs.items()}
    space, seeds, budget = one_setting(specs, titles) if mode == "one" else search(specs, titles)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        preset = inputs.choose(
            tr("Effort of each trial"), "trial_preset", {name: value_title(name) for name in PRESETS}, width=200
        )
        with st.popover(tr("Corpus settings")):
            settings_form(CorpusOptions)

        def begin() -> None:
            corpus = load(text_in(visit().shared), options_in(visit().shared))
            plans = []
            for name in names:
                fixed = {"preset": preset} if "preset" in model_class(name).specs() else {}
                plans.append(Plan.make(corpus, name, fixed, space, goal, seeds, workspace().owner))
            change(study=tuple(background.start(studies, workspace(), corpus, plans, budget)))

        actions.submit(phrase("Start the sweep"), begin, READING, type="primary")
    caption(
        tr(
            "All trials are judged on the same pairs or questions. A search's winner is then tested on ones that the "
            "search never saw."
        )
    )


def uncovered_goals() -> list[str]:
    """Those whose test sets have no question that the chosen text can answer. This never downloads a text."""
    view = visit().shared
    with suppress(WordlabError):  # starting the sweep will say what is wrong
        text = text_in(view)
        if isinstance(text, str) and not catalogue()[text].at_hand:
            return []
        with st.spinner(translated(READING)):
            words = load(text, options_in(view)).index
        sets = standard_questions()
        return [goal for goal, name in TEST_SETS.items() if not sets[name].within([words]).words]
    return []


def one_setting(specs: dict[str, Spec], titles: dict[str, str]) -> tuple[dict[str, Range], int, dict[str, float]]:
    with st.container(horizontal=True):
        name = inputs.choose(tr("Setting"), "vary", titles)
        typed = inputs.words(
            tr("Values"),
            f"values.{name}",
            [spelled(value) for value in some_values(specs[name])],
            help=specs[name].help,
        )
        seeds = inputs.switch(tr("Seeds for each"), "repeats", (1, 2, 3, 5))
    return {name: list(dict.fromkeys(specs[name].parse(name, value) for value in typed))}, seeds, {}


def search(specs: dict[str, Spec], titles: dict[str, str]) -> tuple[dict[str, Range], int, dict[str, float]]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = inputs.several(
            tr("Settings to search"), "search", titles, [name for name in USUAL if name in specs] or list(specs)[:1]
        )
        amount = inputs.slide(tr("Budget"), "budget", 1, 100, width=220)
        unit = inputs.switch(tr("Counted in"), "unit", UNITS)
    space: dict[str, Any] = {}
    for column, name in zip(st.columns(4) * len(names), names, strict=False):
        with column:
            usual = [spelled(value) for value in specs[name].search]
            label = tr("{setting}: choices", setting=name)
            if specs[name].is_number:
                label = tr("{setting}: low, high", setting=name)
            space[name] = inputs.words(label, f"range.{name}", usual, help=specs[name].help)
    if not space:
        raise WordlabError("Choose at least one setting to search.")
    return {name: [specs[name].parse(name, end) for end in ends] for name, ends in space.items()}, 0, {unit: amount}


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
