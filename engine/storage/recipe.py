"""What it takes to train a run again: as a command, or as a part of a link."""

import re
import shlex
import sys
from dataclasses import dataclass
from typing import Any

from ..corpus.catalogue import catalogue
from ..corpus.options import CorpusOptions
from ..errors import WordlabError
from ..models import make_model
from ..models.base import Model
from ..models.gradient import GradientModel
from ..phrases import with_commas
from ..settings import spelled
from .trained import Trained

_EPOCHS = GradientModel.specs()["epochs"]
_FLAGS = ("preset", "dim", "seed", "threads", "device")


@dataclass(frozen=True)
class Recipe:
    corpus: str  # a catalogue name, or "" for someone's own text or model, which a link cannot carry
    options: CorpusOptions
    model: Model
    longer: tuple[int, ...] = ()  # as in Manifest

    @classmethod
    def of(cls, run: Trained) -> "Recipe":
        origin = run.manifest.corpus_origin
        can_travel = origin in catalogue() and run.is_built_in
        return cls(origin if can_travel else "", run.manifest.options, asked_model(run), run.manifest.longer)

    def __str__(self) -> str:
        """Such as "sotu glove window:5 dim:20". These appear in users' links, so the form must stay readable."""
        values = {**self.options.changes(), **self.model.changes()}
        values |= {"longer": ",".join(map(str, self.longer))} if self.longer else {}
        return shlex.join(
            [self.corpus, self.model.name, *(f"{name}:{spelled(value)}" for name, value in values.items())]
        )

    @classmethod
    def parse(cls, text: str) -> "Recipe":
        try:
            corpus, model, *pairs = shlex.split(text)
            values = dict(pair.split(":", 1) for pair in pairs)
            longer = tuple(_EPOCHS.parse("longer", each) for each in values.pop("longer", "").split(",") if each)
        except ValueError:
            raise WordlabError("This link is cut off or mistyped. Ask for it again.") from None
        if corpus not in catalogue():
            raise WordlabError(
                "This link needs a corpus that is not here. The named ones are: {names}.",
                names=with_commas(catalogue()),
            )
        options = {name: values.pop(name) for name in CorpusOptions.specs() if name in values}
        return cls(corpus, CorpusOptions.of(options), make_model(model, **values), longer)


def asked_model(run: Trained) -> Model:
    """The run's model as it was asked for, before auto was filled in."""
    return type(run.model).of(run.manifest.asked)


def command(run: Trained, with_paths: bool = True) -> str:
    """The commands that make this run again. The thread count is part of it, since the bits depend on it."""
    manifest = run.manifest
    source = manifest.corpus_origin if with_paths or manifest.corpus_origin in catalogue() else ""
    source = source or manifest.corpus_name
    if not run.has_text:
        return f"wordlab import {quoted(source)}"
    if not run.is_built_in:
        return f"# {run.model.title} is its author's own model. From Python: engine.train(corpus, TheClass)"
    settings = {**manifest.asked, "threads": run.model.values().get("threads")}
    longer = [f"wordlab resume RUN --epochs {epochs}" for epochs in manifest.longer]
    return "\n".join([train_command(source, manifest.options, run.model.name, settings), *longer])


def train_command(source: str, options: CorpusOptions, model: str, settings: dict[str, Any]) -> str:
    words = ["wordlab", "train", source, "--model", model]
    for name, value in settings.items():
        if value is not None:
            words += [f"--{name}", spelled(value)] if name in _FLAGS else ["--set", f"{name}={spelled(value)}"]
    for name, value in options.changes().items():
        words += [f"--{name.replace('_', '-')}", spelled(value)]
    return " ".join(map(quoted, words))


def quoted(word: str) -> str:
    """In a class, the reader's shell need not be the server's, so double quotes are used wherever sh, cmd and
    PowerShell all read them alike."""
    if re.fullmatch(r"[\w+=:./-]+", word):
        return word
    if sys.platform == "win32":
        return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'
    return shlex.quote(word) if re.search(r"""["$`\\!%]""", word) else f'"{word}"'


def settings_of(run: Trained) -> dict[str, Any]:
    manifest = run.manifest
    about = {"model": run.model.title, "corpus": manifest.corpus_name, "fingerprint": manifest.fingerprint[:12]}
    return {**about, **(manifest.options.values() if run.has_text else {}), **run.model.values(), "epochs": run.epoch}


def differences(first: Trained, second: Trained) -> dict[str, tuple[str, str]]:
    """Each setting on which two runs differ, with its two values."""
    one, other = ({name: spelled(value) for name, value in settings_of(run).items()} for run in (first, second))
    values = {name: (one.get(name, "–"), other.get(name, "–")) for name in {**one, **other}}
    return {name: pair for name, pair in values.items() if pair[0] != pair[1]}
