"""One worker's part in a study."""

import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import optuna
from optuna.exceptions import UpdateFinishedTrialError
from optuna.samplers import TPESampler
from optuna.trial import FrozenTrial, TrialState

from ..corpus.corpus import Corpus
from ..corpus.split import Share
from ..errors import WordlabError
from ..models.base import Model
from ..phrases import phrase
from ..service.runtime import runtime
from ..service.task import Cancelled, Task
from ..service.training import train
from ..settings import spelled
from ..storage.request import Request
from ..training.loop import Checkpoint
from ..training.placement import memory_needed, place
from .judge import Judge
from .plan import PREVIEWS, is_wide, searchable
from .report import seconds_at_work
from .studies import plan_of


class Sweep:
    def __init__(
        self,
        study: optuna.Study,
        corpus: Corpus,
        tell: Callable[[str], None] = lambda _: None,
        local: dict[str, Any] | None = None,
        task: Task | None = None,
        allow: Callable[[Corpus, list[Model]], None] = lambda *_: None,
    ) -> None:
        """`local` holds this worker's own settings, such as its threads. With a `task`, trials wait their turn.
        `allow` may refuse a trial by raising."""
        self._allow = allow
        self.study = study
        self.corpus = corpus
        self.plan = plan_of(study)
        self._tell = tell
        self._local = local or {}
        self._task = task or Task(runtime.machine)
        if self.plan.preview:
            raise WordlabError(PREVIEWS)
        usual = place(self.plan.apply(corpus, self._local)[1], corpus)  # an absent device should fail once, here
        self._memory = memory_needed(usual, corpus)
        self._judge = Judge(corpus, self.plan.goal, Share.HELD_OUT)
        # A high rate looks bad until it has fallen, so no trial is pruned before two thirds of its epochs.
        warm_up = 2 * usual.values().get("epochs", 0) // 3
        study.sampler = TPESampler(multivariate=True)
        study.pruner = optuna.pruners.NopPruner() if self.plan.seeds else optuna.pruners.MedianPruner(4, warm_up + 1)

    def run(self, trials: float = math.inf, minutes: float | None = None) -> None:
        """Add this many trials, or as many as take `minutes`. Then test the winner on the final share."""
        took: list[float] = []  # each trial's own seconds, so that waiting in the queue spends no budget

        def ended(_: optuna.Study, trial: FrozenTrial) -> None:
            took.append(seconds_at_work(trial))

        while len(took) < trials and sum(took) < 60 * (math.inf if minutes is None else minutes):
            if self.plan.seeds and not self._grid_has_more():
                break
            with self._task.turn(title=phrase("A sweep"), memory=self._memory):
                try:
                    self.study.optimize(self._trial, n_trials=1, callbacks=[ended])
                except Exception as error:
                    if not _was_given_up(error):
                        raise
                    self._tell("This worker was silent for too long, as in a sleep, so its trial will be tried again.")
        if not self.plan.seeds:
            self._give_verdict()

    def _grid_has_more(self) -> bool:
        """A trial that another process is running, or was when it died, ends or comes back by the heartbeat."""
        while not self.study.get_trials(False, [TrialState.WAITING]):
            if not self.study.get_trials(False, [TrialState.RUNNING]):
                return False
            self._task.check()
            time.sleep(0.5)
            optuna.storages.fail_stale_trials(self.study)
        return True

    def _suggest(self, trial: optuna.Trial) -> dict[str, Any]:
        """Each trial's number seeds its choice. So one worker repeats exactly, and several never choose alike."""
        seed = int(np.random.SeedSequence([self.plan.settings.get("seed", 0), trial.number]).generate_state(1)[0])
        self.study.sampler = TPESampler(n_startup_trials=6, multivariate=True, constant_liar=True, seed=seed)
        specs = searchable(self.plan.model)
        tried = dict[str, Any]()
        for name, ends in self.plan.space.items():
            if self.plan.seeds or not specs[name].is_number:
                tried[name] = trial.suggest_categorical(name, ends)
            else:
                suggest = trial.suggest_int if specs[name].kind is int else trial.suggest_float
                tried[name] = suggest(name, *ends, log=is_wide(ends))
        return {**tried, "seed": trial.suggest_int("seed", 0, self.plan.seeds)} if self.plan.seeds else tried

    def _trial(self, trial: optuna.Trial) -> float:
        tried = self._suggest(trial)
        value = math.nan
        label = f"Trial {trial.number} ({', '.join(f'{k}={spelled(v, 3)}' for k, v in tried.items())})"

        def judge_epoch(fitted: Checkpoint) -> None:
            nonlocal value
            value = self._judge(fitted.vectors)
            trial.report(value, fitted.epoch)
            if fitted.epoch < fitted.model.values().get("epochs", 0) and trial.should_prune():
                self._tell(f"{label}: pruned at epoch {fitted.epoch}")
                raise optuna.TrialPruned

        waited_before = self._task.waited
        try:
            corpus, model = self.plan.apply(self.corpus, {**tried, **self._local})
            self._allow(corpus, [model])
            trained = train(self._task, Request(corpus, model, watched=False), judge_epoch)
            problem = trained.failure
        except WordlabError as error:
            problem = str(error)
        except (Cancelled, KeyboardInterrupt):
            trial.set_user_attr("note", "stopped")
            self.study.enqueue_trial(tried)
            raise
        finally:
            if (waited := self._task.waited - waited_before) > 0.1:
                trial.set_user_attr("waited", waited)
        if problem:  # pruned rather than failed: the sampler learns from pruned trials, and ignores failed ones
            trial.set_user_attr("note", problem)
            self._tell(f"{label}: {problem}")
            raise optuna.TrialPruned
        if self.plan.seeds:
            trial.set_user_attr("resampled", self._judge.resampled(trained.vectors()).round(4).tolist())
        self._tell(f"{label}: {value:.2f}")
        return value

    def _give_verdict(self) -> None:
        """Train the winner and the defaults again, and measure both where the search never looked."""
        if not self.study.get_trials(False, [TrialState.COMPLETE]):
            return
        best = self.study.best_trial
        if self.study.user_attrs.get("verdict", {}).get("trial") == best.number:
            return
        judge = Judge(self.corpus, self.plan.goal, Share.FINAL)
        verdict = dict[str, Any](trial=best.number)
        for name, tried in (("winner", best.params), ("defaults", {})):
            corpus, model = self.plan.apply(self.corpus, {**tried, **self._local})
            self._allow(corpus, [model])
            trained = train(self._task, Request(corpus, model, watched=False))
            verdict[name] = None if trained.failure else judge(trained.vectors())
        self.study.set_user_attr("verdict", verdict)


def _was_given_up(error: Exception) -> bool:
    """Whether another worker has taken this one for dead, and failed its trial. Optuna has no one error for that."""
    return any(
        isinstance(each, UpdateFinishedTrialError) or "Cannot tell a FAIL trial" in str(each)
        for each in (error, error.__context__)
    )
