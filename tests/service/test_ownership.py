"""Whatever a class does, in whatever order, nobody loses a run that they did not remove."""

import os
import shutil
import tempfile
from collections import defaultdict
from contextlib import suppress

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, initialize, invariant, multiple, rule
from wordlab.engine.errors import WordlabError
from wordlab.engine.models import make_model
from wordlab.engine.service.classroom.login import Visitor
from wordlab.engine.service.classroom.quotas import Quotas
from wordlab.engine.service.classroom.room import Classroom
from wordlab.engine.service.classroom.workspace import ClassWorkspace
from wordlab.engine.service.runtime import Runtime

from wordlab import engine

NAMES = ("ann", "bob", "teacher")
visitors = st.sampled_from(NAMES)


class Class(RuleBasedStateMachine):
    """Keeps its own account of whose each run is. Actions get the run as it was first seen, however stale, and anyone
    may try anything: a refusal must change nothing."""

    runs = Bundle("runs")

    def __init__(self):
        super().__init__()
        os.environ["WORDLAB_HOME"] = self.home = tempfile.mkdtemp()
        self.runtime, room = Runtime(), Classroom(None, Quotas(jobs=100))
        self.of = {name: ClassWorkspace(Visitor(name, name == "teacher"), room, self.runtime) for name in NAMES}
        self.corpus = engine.load_corpus(text="a b c a b d a c d b", min_count=1, holdout=0)
        self.owned, self.binned = defaultdict(set), defaultdict(set)  # ids, by visitor
        self.removed_from = {}  # by id, the owners of a run that the teacher removed for everyone
        self.epochs, self.shared = {}, set()

    def teardown(self):
        for run in self.runtime.runs()[0]:
            self.runtime.end(run)
        shutil.rmtree(self.home)

    @initialize(target=runs, first=visitors, second=visitors)
    def begin_with_a_joint_run(self, first, second):
        return multiple(self.train(first, 0, False), self.train(second, 0, False))

    @rule(target=runs, who=visitors, seed=st.integers(0, 1), paused=st.booleans())
    def train(self, who, seed, paused):
        model = make_model("glove", epochs=1, draws=10, seed=seed, device="cpu")
        (run,) = self.of[who].start(self.corpus, [model], paused)
        if not paused:
            self.runtime.wait(run)
        self.gains(who, run.id)
        return engine.open_run(run.id)

    def gains(self, who, id):
        self.owned[who].add(id)
        self.binned[who].discard(id)

    @rule(who=visitors, run=runs, name=st.sampled_from(["mine", "GloVe"]))
    def rename(self, who, run, name):
        with suppress(WordlabError):
            self.of[who].rename(run, name)
            assert who == "teacher" or self.owners(run.id) == {who}

    @rule(who=visitors, run=runs, shared=st.booleans())
    def share(self, who, run, shared):
        with suppress(WordlabError):
            self.of[who].share(run, shared)
            if shared:
                self.gains(who, run.id)
                self.shared.add(run.id)

    @rule(who=visitors, run=runs, epochs=st.integers(0, 1))
    def resume(self, who, run, epochs):
        with suppress(WordlabError):
            self.of[who].resume(run, epochs)
            self.runtime.wait(run)

    @rule(who=visitors, run=runs)
    def delete(self, who, run):
        if run.id in self.owned[who]:
            self.of[who].delete(run)
            self.owned[who].remove(run.id)
            self.binned[who].add(run.id)
        else:
            with suppress(WordlabError):
                self.of[who].delete(run)

    @rule(who=visitors, run=runs)
    def delete_for_everyone(self, who, run):
        with suppress(WordlabError):
            self.of[who].delete_for_everyone(run)
            assert who == "teacher"
            self.removed_from[run.id] = self.owners(run.id)
            for name in NAMES:
                self.owned[name].discard(run.id)
                self.binned[name].discard(run.id)
            self.binned[who].add(run.id)

    @rule(who=visitors, run=runs)
    def restore(self, who, run):
        if run.id in self.binned[who]:
            self.of[who].restore(run.id)
            self.binned[who].remove(run.id)
            for owner in self.removed_from.pop(run.id, {who}):
                self.owned[owner].add(run.id)
        else:
            with suppress(WordlabError):
                self.of[who].restore(run.id)

    @rule(who=visitors, run=runs)
    def empty_bin(self, who, run):
        self.of[who].empty_bin([run.id])
        self.binned[who].discard(run.id)

    def owners(self, id):
        return {name for name in NAMES if id in self.owned[name]}

    @invariant()
    def everyone_has_their_own_and_sees_nobody_elses_private_run(self):
        for name, workspace in self.of.items():
            seen = workspace.runs()[0]
            assert {run.id for run in seen if workspace.rights(run).delete} == self.owned[name]
            assert {run.id for run in seen} <= self.owned[name] | self.shared
            assert {each.run.id for each in workspace.deleted()} == self.binned[name]

    @invariant()
    def no_run_loses_an_epoch(self):
        runs, problems = self.runtime.runs()
        assert not problems
        for run in runs:
            assert run.epoch >= self.epochs.get(run.id, -1)
            self.epochs[run.id] = run.epoch
            run.check()


TestClass = Class.TestCase
TestClass.settings = settings(settings.get_profile("seeded"), max_examples=30, stateful_step_count=25)
