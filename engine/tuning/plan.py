"""What a study is about. It is stored in the study, so that every worker does the same thing."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from ..corpus.corpus import Corpus
from ..corpus.options import CorpusOptions
from ..errors import WordlabError
from ..models import MODELS, make_model, model_class
from ..models.base import Model
from ..phrases import phrase, with_commas
from ..settings import Spec
from ..training.presets import two_figures
from .earlier_rules import earlier_rules
from .judge import GOALS, RANKED

FORMAT = 5
USUAL = ("rate", "decay", "x_max", "power", "subsample")  # searched unless told otherwise, where a model has them
_LOCAL = ("threads", "device")  # a worker's own business
PREVIEWS = phrase(
    "This study's trials were previews: smaller models on fewer words, whose figures may not hold for the real "
    "training. More trials need a new study."
)

Range = list[Any]  # [low, high] of a number; of anything else, the choices


def searchable(model: str) -> dict[str, Spec]:
    """The model's and the corpus's settings that declare a range to search."""
    specs = {**model_class(model).specs(), **CorpusOptions.specs()}
    fixed = model_class(model)()

    def can_matter(spec: Spec) -> bool:
        return not spec.when or spec.when[0] in specs or getattr(fixed, spec.when[0]) == spec.when[1]

    return {name: spec for name, spec in specs.items() if spec.search and can_matter(spec)}


def is_wide(ends: Range) -> bool:
    """Whether a range is searched, and drawn, on a log scale."""
    return not isinstance(ends[0], str | bool) and bool(0 < 10 * ends[0] <= ends[-1])


def position(value: Any, ends: Range) -> float:
    """Where a value lies in its range, from 0 to 1."""
    if isinstance(value, str | bool):
        return ends.index(value) / max(1, len(ends) - 1)
    low, high, value = np.log([*ends, value]) if is_wide(ends) else (*ends, value)
    return float((value - low) / (high - low)) if high > low else 0.5


def some_values(spec: Spec) -> Range:
    """A few round values across a setting's range."""
    if not spec.is_number:
        return list(spec.search)
    values = (np.geomspace if is_wide(list(spec.search)) else np.linspace)(spec.search[0], spec.search[1], 4)
    return [spec.kind(two_figures(value)) for value in values]


def parse_range(model: str, text: str) -> tuple[str, Range]:
    """From "rate", "rate=0.01:0.1" or "rho=log:power"."""
    name, _, ends = text.partition("=")
    name = name.replace("-", "_")
    if (spec := searchable(model).get(name)) is None:
        raise WordlabError(
            "{name!r} cannot be searched for {model}. Choose from: {names}.",
            name=name,
            model=model,
            names=with_commas(searchable(model)),
        )
    return name, [spec.parse(name, end) for end in ends.split(":")] if ends else list(spec.search)


@dataclass(frozen=True)
class Plan:
    corpus: str
    origin: str
    fingerprint: str
    options: dict[str, Any]
    model: str
    settings: dict[str, Any]  # the same in every trial
    space: dict[str, Range]
    goal: str
    seeds: int = 0  # above 0, `space` is one setting's values, and each is trained from this many seeds
    owner: str = field(default="", compare=False)
    format: int = field(default=FORMAT, compare=False)  # it also says which rules the presets follow
    preview: list[int] | None = None  # in format 4, trials could be previews, of so many words and draws

    @classmethod
    def make(
        cls,
        corpus: Corpus,
        model: str,
        settings: dict[str, Any],
        space: dict[str, Range],
        goal: str,
        seeds: int = 0,
        owner: str = "",
    ) -> "Plan":
        specs = searchable(model)
        quick = {"preset": "quick"} if "preset" in model_class(model).specs() else {}
        fixed = {k: v for k, v in make_model(model, **{**quick, **settings}).changes().items() if k not in _LOCAL}
        usual = [name for name in USUAL if name in specs] or list(specs)[:1]
        space = space or {
            name: list(specs[name].search)
            for name in usual
            if name not in fixed and (specs[name].when or ("",))[0] not in fixed
        }
        if goal not in GOALS:
            raise WordlabError("The goal must be one of {goals}, not {goal!r}.", goals=with_commas(GOALS), goal=goal)
        if goal in RANKED and not model_class(model).has_contexts:
            raise WordlabError("{model} ranks no contexts. Choose relatedness or a score as the goal.", model=model)
        if not space or not all(space.values()):
            raise WordlabError("There is nothing to search. Choose a setting to search, and its values.")
        for name, ends in space.items():
            other, needed = specs[name].when or ("", "")
            if other and other not in space and getattr(make_model(model, **fixed), other) != needed:
                if other in fixed:
                    raise WordlabError(
                        "{name} has no effect unless {other} is {needed}. Search another setting.",
                        name=name,
                        other=other,
                        needed=needed,
                    )
                fixed[other] = needed
            if not seeds and specs[name].is_number and not (len(ends) == 2 and None not in ends and ends[0] < ends[1]):
                raise WordlabError(
                    "The range of {name} needs a low end and a higher one, as in {name}=LOW:HIGH.", name=name
                )
        return cls(
            corpus.name,
            corpus.origin,
            corpus.tokens.fingerprint,
            corpus.options.recorded(),
            model,
            fixed,
            space,
            goal,
            seeds,
            owner,
        )

    @property
    def sign(self) -> int:
        """Times a trial's value, lower is better."""
        return 1 if self.goal in RANKED else -1

    @property
    def name(self) -> str:
        """The same for the same plan, so that asking again adds to one study."""
        request = {name: value for name, value in asdict(self).items() if name != "format" and value is not None}
        digest = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
        return f"{self.corpus[:40]}-{self.model}-{digest[:6]}"

    def is_comparable(self, other: "Plan") -> bool:
        """Whether both studies' trials answer the same questions, and can be drawn against the same axis."""
        parts = ["fingerprint", "options", "goal", "preview", *(["space"] if self.seeds else [])]
        return bool(self.seeds) == bool(other.seeds) and all(getattr(self, p) == getattr(other, p) for p in parts)

    def apply(self, corpus: Corpus, tried: dict[str, Any]) -> tuple[Corpus, Model]:
        """A trial's corpus and model. Unless its settings change the counts, it shares `corpus`'s."""
        options = {name: value for name, value in tried.items() if name in CorpusOptions.specs()}
        rest = {name: value for name, value in tried.items() if name not in options}
        corpus = corpus.with_options(**options) if options else corpus
        given = {**self.settings, **rest}
        model = make_model(self.model, **given)
        then = earlier_rules(self.format, corpus, model)
        return corpus, replace(model, **{name: value for name, value in then.items() if given.get(name) is None})

    def saved(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_saved(cls, saved: Any) -> "Plan":
        if not isinstance(saved, dict):
            raise WordlabError("This study was not made by Wordlab. Choose another name.")
        try:
            if saved["format"] > FORMAT:
                raise WordlabError(
                    "This study is in format {format}, and this Wordlab reads up to {newest}. Upgrade Wordlab.",
                    format=saved["format"],
                    newest=FORMAT,
                )
            plan = cls(**saved)
            make_model(plan.model, **plan.settings), CorpusOptions.of(plan.options), GOALS[plan.goal]
            for name, ends in plan.space.items():
                searchable(plan.model)[name].parse(name, ends[0])
        except (KeyError, IndexError, TypeError, AttributeError):
            raise WordlabError("This study's plan is damaged. Start a study of another name.") from None
        return plan


def comparable_groups(plans: dict[str, Plan]) -> list[list[str]]:
    """The studies' names, in groups that can share a chart. Within a group, models are in their usual order."""
    groups: list[list[str]] = []
    for name, plan in plans.items():
        group = next((each for each in groups if plans[each[0]].is_comparable(plan)), [])
        if not group:
            groups.append(group)
        group.append(name)
    return [sorted(group, key=lambda name: MODELS.index(model_class(plans[name].model))) for group in groups]
