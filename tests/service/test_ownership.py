"""Whatever a class or the public does, in whatever order, nobody loses their work or sees what is not theirs."""

import os
import shutil
import tempfile
import uuid
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, initialize, invariant, multiple, rule

from wordlab import engine
from wordlab.engine.errors import WordlabError
from wordlab.engine.models import make_model
from wordlab.engine.service.classroom.login import Login
from wordlab.engine.service.classroom.quotas import Quotas
from wordlab.engine.service.classroom.room import Classroom
from wordlab.engine.service.public.demo import Demo
from wordlab.engine.service.public.limits import PublicLimits
from wordlab.engine.service.runtime import Runtime
from wordlab.engine.service.visitors import workspace_for
from wordlab.engine.storage.pins import Pin

NAMES = ("ann", "bob", "teacher")
visitors = st.sampled_from(NAMES)


class Server(RuleBasedStateMachine):
    """Keeps its own account of whose each run is. Actions get the run as it was first seen, however stale, and anyone
    may try anything: a refusal must change nothing."""

    runs = Bundle("runs")

    def __init__(self):
        super().__init__()
        os.environ["WORDLAB_HOME"] = self.home = tempfile.mkdtemp()
        self.runtime = Runtime()
        self.of = {}  # workspaces, by name
        self.corpus = engine.load_corpus(text="a b c a b d a c d b", min_count=1, holdout=0)
        self.owned, self.binned = defaultdict(set), defaultdict(set)  # ids, by visitor
        self.removed_from = {}  # by id, the owners of a run that the teacher removed for everyone
        self.epochs = {}
        self.shared_by = {}  # by id. The class sees a run while that visitor owns it
        self.pinned = defaultdict(list)  # titles, by visitor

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
        if run.id not in self.owned[who] and self.shared_by.get(run.id) == who:
            del self.shared_by[run.id]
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
            self.shared_by[run.id] = who if shared else None
            if shared:
                self.gains(who, run.id)

    @rule(who=visitors)
    def pin(self, who):
        self.pinned[who].append(f"{who} {len(self.pinned[who])}")
        self.of[who].pins.add(Pin(self.pinned[who][-1], rows=[["a"]]))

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
        shared = {id for id, sharer in self.shared_by.items() if id in self.owned[sharer]}
        for name, workspace in self.of.items():
            seen = workspace.runs()[0]
            assert {run.id for run in seen if workspace.rights(run).delete} == self.owned[name]
            assert {run.id for run in seen} == self.owned[name] | shared
            assert sorted(pin.title for pin in workspace.pins.read()[0]) == sorted(self.pinned[name])
            assert {each.run.id for each in workspace.deleted()} == self.binned[name]

    @invariant()
    def no_run_loses_an_epoch(self):
        runs, problems = self.runtime.runs()
        assert not problems
        for run in runs:
            assert run.epoch >= self.epochs.get(run.id, -1)
            self.epochs[run.id] = run.epoch
            run.check()


class Class(Server):
    def __init__(self):
        super().__init__()
        self.login = Login("class", "chalk")
        self.runtime.classroom = Classroom(self.login, Quotas(jobs=100))
        for name in NAMES:
            self.of[name] = self.enter("chalk" if name == "teacher" else "class")

    def enter(self, phrase, code=""):
        return workspace_for(self.login.admit(phrase, uuid.uuid4().hex, code=code), self.runtime)

    @rule(who=st.sampled_from(NAMES[:2]))
    def come_back_by_code(self, who):
        self.of[who] = self.enter("class", self.of[who].code)

    @rule(who=st.sampled_from(NAMES[:2]))
    def come_as_a_stranger(self, who):
        code = self.of[who].code
        with pytest.raises(WordlabError):
            self.enter("class", ("B" if code[0] == "A" else "A") + code[1:])
        stranger = self.enter("class")
        assert all(stranger.rights(run).is_shared for run in stranger.runs()[0])
        assert not stranger.deleted() and not stranger.pins.read()[0]


class Public(Server):
    """Here, the one called teacher is a visitor like any other."""

    def __init__(self):
        super().__init__()
        self.now = 0
        self.demo = Demo(Quotas(jobs=100), PublicLimits(total_memory_mb=10**6), self.runtime, lambda: self.now)
        self.runtime.demo = self.demo
        self.of = {name: workspace_for(name, self.runtime) for name in NAMES}

    @rule(who=visitors)
    def stay_away(self, who):
        self.now += 60 * self.demo.limits.keep_minutes + 1
        for name in set(NAMES) - {who}:
            workspace_for(name, self.runtime)
        self.demo.clear_up()
        files = [path for path in Path(self.home).rglob("*") if path.is_file()]
        assert not [path for path in files if self.of[who].owner.encode() in bytes(path) + path.read_bytes()]
        for kept in (self.owned, self.binned, self.pinned):
            kept[who].clear()
        self.of[who] = workspace_for(who, self.runtime)

    @invariant()
    def nothing_is_shared_or_joint(self):
        assert not self.shared_by and not self.removed_from
        assert sum(len(self.owned[name]) for name in NAMES) == len(self.runtime.runs()[0])


TestClass = Class.TestCase
TestClass.settings = settings(settings.get_profile("seeded"), max_examples=25, stateful_step_count=25)
TestPublic = Public.TestCase
TestPublic.settings = settings(settings.get_profile("seeded"), max_examples=8, stateful_step_count=20)
