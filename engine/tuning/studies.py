"""The database of studies: SQLite in the data folder, or any address that SQLAlchemy knows."""

import os
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from json import JSONDecodeError
from pathlib import Path

import optuna
from optuna.exceptions import DuplicatedStudyError, ExperimentalWarning, StorageInternalError
from optuna.storages import RetryHeartbeatStaleTrialCallback
from optuna.study import StudyDirection
from optuna.trial import TrialState
from sqlalchemy.exc import SQLAlchemyError

from ..corpus.catalogue import catalogue
from ..corpus.corpus import Corpus, load_corpus
from ..corpus.options import CorpusOptions
from ..corpus.split import Share
from ..corpus.tokenise import Tokens
from ..errors import WordlabError
from ..files import home
from ..phrases import phrase, sentences
from ..tensors import read_arrays, write_arrays
from ..training.presets import resolve
from .addresses import without_passwords
from .judge import Judge
from .plan import Plan
from .storage import Storage

optuna.logging.set_verbosity(optuna.logging.CRITICAL)  # we report each trial ourselves, with passwords starred out
warnings.filterwarnings("ignore", category=ExperimentalWarning)
MAKER_PATIENCE = 5.0  # seconds that another worker may take to give a new study its plan
_WHAT = {"fingerprint": phrase("corpus text"), "options": phrase("corpus settings"), "space": phrase("ranges")}


def plan_of(study: optuna.Study) -> Plan:
    return Plan.from_saved(study.user_attrs.get("plan"))


class Studies:
    def __init__(self, address: str | None = None, heartbeat: int = 10) -> None:
        self._address = address or os.environ.get("WORDLAB_STORAGE") or f"sqlite:///{home() / 'studies' / 'studies.db'}"
        # SQLAlchemy's default driver has changed between releases, so name the one that our extra installs.
        url = self._address.replace("postgres://", "postgresql://", 1).replace(
            "postgresql://", "postgresql+psycopg2://", 1
        )
        engine = {"connect_args": {"timeout": 30}} if url.startswith("sqlite") else {"pool_pre_ping": True}
        with self.guarded():
            (home() / "studies").mkdir(parents=True, exist_ok=True)
            for patience in (0.5, 1.5, 0):  # workers that start together race to make the tables
                try:
                    retry = RetryHeartbeatStaleTrialCallback(max_retry=3)
                    self.storage = Storage(
                        url,
                        engine,
                        heartbeat_interval=heartbeat,
                        grace_period=3 * heartbeat,
                        heartbeat_stale_trial_callback=retry,
                    )
                    break
                except (SQLAlchemyError, StorageInternalError, RuntimeError, AssertionError) as error:
                    if not patience:
                        raise StorageInternalError from error
                    time.sleep(patience)
                except ImportError:
                    raise WordlabError(
                        'That storage needs a driver. For PostgreSQL, in the Wordlab folder: pip install ".[postgres]"'
                    ) from None
                except ValueError:
                    raise WordlabError(
                        "The storage address is malformed. Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE."
                    ) from None

    @property
    def is_shared(self) -> bool:
        """Whether other machines may be adding to it."""
        return not self._address.startswith("sqlite")

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Turns a database's error into ours, without the password."""
        try:
            yield
        except (SQLAlchemyError, StorageInternalError, OSError, JSONDecodeError) as error:
            cause = str(getattr(error.__cause__ or error, "orig", None) or error.__cause__ or error).partition("\n")[0]
            cure = phrase("Check the address, and that the database is running.")
            if not self.is_shared or isinstance(error, JSONDecodeError):
                cure = phrase("If it is damaged, restore it from a copy, or move it away to start afresh.")
            address = without_passwords(self._address, self._address)
            cause = without_passwords(cause, self._address)
            problem = phrase("Cannot use the storage {address}: {cause}.", address=address, cause=cause)
            raise WordlabError(sentences(problem, cure)) from None

    def load(self, name: str) -> optuna.Study:
        try:
            return optuna.load_study(study_name=name, storage=self.storage)
        except KeyError:
            raise WordlabError("The study {name} has been deleted. Choose another.", name=name) from None

    def plans(self) -> dict[str, Plan]:
        """Our studies by name, newest first."""
        found = {}
        for study in self.storage.get_all_studies()[::-1]:
            try:
                found[study.study_name] = Plan.from_saved(study.user_attrs.get("plan"))
            except WordlabError:
                continue
        return found

    def open(self, name: str, plan: Plan, corpus: Corpus, must_match: Sequence[str] = ()) -> optuna.Study:
        """Make the study, or join it after checking that it is about the same corpus and model."""
        Judge(corpus, plan.goal, Share.HELD_OUT)  # a goal that cannot be measured leaves no study behind
        if not _text_path(plan).exists():
            write_arrays(_text_path(plan), corpus.tokens.pack())
        study, is_new = self._create(name, plan)
        if is_new:
            for tried in _first_trials(plan, corpus):
                study.enqueue_trial(tried, skip_if_exists=True)
            study.set_user_attr("plan", plan.saved())
        stored = plan_of(study)
        for part in ("fingerprint", "options", "model", *must_match):
            if (theirs := getattr(stored, part)) != getattr(plan, part):
                what = _WHAT.get(part, part)
                value = stored.corpus if part == "fingerprint" else theirs
                raise WordlabError(
                    "The study {name} differs from this request in its {what}: it has {value}. Give the same, or name "
                    "another study.",
                    name=name,
                    what=what,
                    value=value,
                )
        return study

    def _create(self, name: str, plan: Plan) -> tuple[optuna.Study, bool]:
        """The study, and whether it still needs its plan: it is new, or its maker was killed before any trial."""
        direction = StudyDirection.MINIMIZE if plan.sign > 0 else StudyDirection.MAXIMIZE
        with suppress(DuplicatedStudyError):
            return optuna.create_study(storage=self.storage, study_name=name, direction=direction), True
        study = self.load(name)
        deadline = time.monotonic() + MAKER_PATIENCE
        while "plan" not in study.user_attrs and time.monotonic() < deadline:
            time.sleep(0.1)
        if study.user_attrs or any(trial.state is not TrialState.WAITING for trial in study.get_trials(False)):
            return study, False
        if study.directions == [direction]:
            return study, True
        optuna.delete_study(study_name=name, storage=self.storage)
        return self._create(name, plan)

    def delete(self, name: str) -> None:
        plan = plan_of(self.load(name))
        optuna.delete_study(study_name=name, storage=self.storage)
        if all(other.fingerprint != plan.fingerprint for other in self.plans().values()):
            _text_path(plan).unlink(missing_ok=True)


def _first_trials(plan: Plan, corpus: Corpus) -> list[dict[str, object]]:
    """All of a grid. A search begins with the default settings, if they lie in its ranges."""
    if plan.seeds:
        ((name, values),) = plan.space.items()
        return [{name: value, "seed": seed} for seed in range(plan.seeds) for value in values]
    usual = {**corpus.options.values(), **resolve(plan.apply(corpus, {})[1], corpus).values()}

    def fits(value: object, ends: list[object]) -> bool:
        return value in ends if isinstance(ends[0], str | bool) else ends[0] <= value <= ends[1]  # type: ignore[operator]

    return [{name: usual[name] for name in plan.space}] if all(fits(usual[n], e) for n, e in plan.space.items()) else []


def _text_path(plan: Plan) -> Path:
    return home() / "studies" / f"{''.join(filter(str.isalnum, plan.fingerprint))}.safetensors"


def corpus_of(plan: Plan) -> Corpus:
    """From the copy that was kept when this machine first worked on the study, or else from the catalogue."""
    options = CorpusOptions.of(plan.options)
    try:
        corpus: Corpus | None = Corpus(plan.corpus, Tokens.unpack(read_arrays(_text_path(plan))), options, plan.origin)
    except (OSError, ValueError, KeyError):
        corpus = load_corpus(plan.origin, options) if plan.origin in catalogue() else None
    if corpus is None or corpus.tokens.fingerprint != plan.fingerprint:
        raise WordlabError(
            "This machine lacks the study's corpus, {corpus}. Join the study once with wordlab sweep.",
            corpus=plan.corpus,
        )
    return corpus
