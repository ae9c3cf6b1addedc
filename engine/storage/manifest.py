"""run.json: everything about a run but its arrays. docs/formats.md describes the format."""

import json
import math
import time
import uuid
from dataclasses import asdict, dataclass, field, fields, replace
from enum import StrEnum
from typing import Any

from ..corpus.catalogue import text_title
from ..corpus.corpus import Corpus
from ..corpus.options import CorpusOptions
from ..errors import WordlabError
from ..models import model_class
from ..models.base import Model
from ..models.code import code_digest
from ..models.imported import Imported
from ..training.placement import PLACED
from ..training.schedule import Leg
from .own_models import describe, is_built_in, plain_values, stand_in
from .request import training_key

FORMAT = 4
FIXED_IN_FORMAT_1 = {"wordrank": {"start": 0.05, "bias_rate": 0.1}}  # which had no settings for these
FIXED_UP_TO_FORMAT_3 = {"ppmi-svd": {"smoothing": 1.0}}
# Auto meant other values for these up to format 3. A run's own count as asked for, so its command still makes it.
_RETUNED_IN_FORMAT_4 = {"glove": ("rate", "decay"), "formula": ("rate", "decay")}


class Status(StrEnum):
    TRAINING = "training"
    PAUSED = "paused"
    FINISHED = "finished"
    STOPPED = "stopped"
    INTERRUPTED = "interrupted"  # saved as training, with no process training it
    DIVERGED = "diverged"
    COLLAPSED = "collapsed"  # it reached its last epoch, with vectors of next to nothing
    FAILED = "failed"


ACTIVE = (Status.TRAINING, Status.PAUSED)
FAILURES = (Status.DIVERGED, Status.COLLAPSED, Status.FAILED)
RESUMABLE = (Status.STOPPED, Status.INTERRUPTED, Status.FAILED)


@dataclass(frozen=True, kw_only=True)
class Manifest:
    name: str
    batch: str  # shared by runs that were started together
    created: float  # seconds since 1970
    model: Model  # with every auto filled in, once training has begun
    asked: dict[str, Any]  # the settings that the user changed from their defaults
    code: str = ""  # the digest of the model's code; empty before format 4
    corpus_name: str
    corpus_origin: str
    fingerprint: str
    options: CorpusOptions
    vocabulary: int
    status: Status = Status.TRAINING
    message: str = ""
    legs: tuple[Leg, ...] = ()
    basis: dict[str, Any] = field(default_factory=dict)  # Monitor.basis
    history: tuple[dict[str, float], ...] = ()  # a record an epoch, from epoch 0
    snapshots: tuple[int, ...] = ()  # the epochs whose vectors are kept

    @classmethod
    def new(cls, corpus: Corpus, model: Model, legs: tuple[Leg, ...] = (), batch: str = "") -> "Manifest":
        """Of a training that has no epochs yet."""
        return cls(
            name=model.title,
            batch=batch or uuid.uuid4().hex,
            created=time.time(),
            model=model,
            asked=model.changes(),
            code=code_digest(model),
            corpus_name=corpus.name,
            corpus_origin=corpus.origin,
            fingerprint=corpus.tokens.fingerprint,
            options=corpus.options,
            vocabulary=len(corpus.words),
            legs=legs,
        )

    @property
    def settled_model(self) -> Model:
        """The settings that it was trained with. Where it ran goes back to auto, unless that was asked for."""
        placement = [name for name in PLACED if name in self.model.specs()]
        return self.model.with_values({name: self.asked.get(name) for name in placement})

    @property
    def corpus_title(self) -> str:
        return text_title(self.corpus_origin, self.corpus_name)

    def request_key(self, seed: int | None = None) -> str:
        """As Request.key, with no need of the text. With `seed`, that of the same request from that seed."""
        model = self.settled_model if seed is None else replace(self.settled_model, seed=seed)
        code = self.code
        if not code:  # a user's own class may have been any of that name
            code = code_digest(model) if is_built_in(model) else str(self.created)
        return training_key(self.fingerprint, self.corpus_name, self.options, model, code, self.longer)

    @property
    def longer(self) -> tuple[int, ...]:
        """The epochs that were added each time the run was trained longer."""
        return tuple(leg.last - leg.first + 1 for leg in self.legs[1:])

    def to_json(self) -> str:
        saved = {"format": FORMAT, "kind": self.model.name}
        saved |= {each.name: getattr(self, each.name) for each in fields(self)}
        saved["model"] = plain_values(self.model)
        if not is_built_in(self.model):
            saved["own_model"] = describe(self.model)
        return json.dumps(saved, indent=1, allow_nan=False, default=asdict)

    @classmethod
    def from_json(cls, text: str) -> "Manifest":
        """Raises ValueError, TypeError or KeyError on a damaged file."""
        data = dict(json.loads(text))
        if (version := data.pop("format")) > FORMAT:
            raise WordlabError(
                "it is in format {version}, and this Wordlab reads up to {newest}. Upgrade Wordlab.",
                version=version,
                newest=FORMAT,
            )
        kind = data.pop("kind")
        fixed = FIXED_IN_FORMAT_1.get(kind, {}) if version == 1 else {}
        if version <= 3 and "own_model" not in data:
            kept = {name: data["model"][name] for name in _RETUNED_IN_FORMAT_4.get(kind, ())}
            kept |= FIXED_UP_TO_FORMAT_3.get(kind, {})
            data["asked"] = {**kept, **data["asked"]}
            fixed = {**fixed, **kept}
        if "own_model" in data:
            model = stand_in(kind, data.pop("own_model"), dict(data["model"]))
        else:
            model = (Imported if kind == Imported.name else model_class(kind))(**{**fixed, **data["model"]})
        parsed = {
            **{key: str(data[key]) for key in ("name", "batch", "corpus_name", "corpus_origin", "message")},
            "model": model,
            "code": str(data.get("code", "")),
            "created": float(data["created"]),
            "vocabulary": int(data["vocabulary"]),
            "asked": dict(data["asked"]),
            "basis": dict(data["basis"]),
            "options": CorpusOptions(**data["options"]),
            "status": Status(data["status"]),
            "legs": tuple(Leg(int(leg["first"]), int(leg["last"]), float(leg["rate"])) for leg in data["legs"]),
            "history": tuple(_record(dict(record)) for record in data["history"]),
            "snapshots": tuple(map(int, data["snapshots"])),
        }
        if parsed["name"] == model.title:
            parsed["name"] = model.title  # the same text, as a phrase
        manifest = cls(**{**data, **parsed})
        if manifest.snapshots[-1:] != tuple(record["epoch"] for record in manifest.history[-1:]):
            raise ValueError("the last snapshot is not of the last epoch")
        if [record["epoch"] for record in manifest.history] != list(range(len(manifest.history))):
            raise ValueError("an epoch is missing from the history")
        if any(not 0 < leg.first <= leg.last for leg in manifest.legs) or not 0 <= manifest.created < 1e11:
            raise ValueError("its plan or its date makes no sense")
        type(model).of(manifest.asked)
        json.dumps([manifest.basis, plain_values(model), data["legs"]], allow_nan=False)  # or it could not be saved
        return manifest


def _record(saved: dict[str, Any]) -> dict[str, float]:
    """A measure that is not a number is left out, as one that was never taken."""
    measures = {name: float(value) for name, value in saved.items() if math.isfinite(float(value))}
    return {**measures, "epoch": int(saved["epoch"]), "seconds": measures["seconds"]}
