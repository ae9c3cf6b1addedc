"""The figures of runs that stand side by side, all on one test.

The test belongs to the text: its held-out pairs within 10 tokens, among the words that all of the runs have. A run's
history holds figures on its own window and vocabulary. Where that is another test, or the run is older than a measure,
they are taken again from its snapshots. Nothing is written to the run.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..corpus.corpus import Corpus
from ..corpus.options import CorpusOptions
from ..errors import WordlabError
from ..measures.battery import battery
from ..memo import memo
from ..phrases import phrase
from ..storage.trained import Trained
from .snapshot import Snapshot

Record = dict[str, float]

LABELS = {
    "content_median": phrase("Content rank"),
    "content_unseen_median": phrase("Content rank, unseen pairs"),
    "relatedness": phrase("Relatedness"),
    "content_mrr": phrase("Content MRR"),
    "content_hits": phrase("Content hits in the top 10"),
    "median": phrase("Rank over all pairs"),
    "mrr": phrase("MRR over all pairs"),
    "hits": phrase("Hits in the top 10 over all pairs"),
}
FITS = ("count_fit", "ratio_fit")  # of a run's own counts, so only runs with the same counts can share them
_OF_THE_TRAINING = ("epoch", "seconds", "watching", "loss", "bound", "bound_before")


@dataclass(frozen=True, eq=False)
class SharedTest:
    corpus: Corpus  # whose pairs, window and vocabulary are the questions
    runs: list[Trained]

    @property
    def is_held_out(self) -> bool:
        """If not, it ranks the pairs that the runs were trained on."""
        return battery(self.corpus).is_held_out

    @property
    def title(self) -> str:
        if self.is_held_out:
            return self.corpus.title
        return phrase("{text}, with nothing held out", text=self.corpus.title)

    def basis(self) -> dict[str, Any]:
        return battery(self.corpus).basis

    def record(self, snapshot: Snapshot) -> Record:
        """The figures at one epoch, for the snapshot's kind of vectors."""
        run = snapshot.run
        own = run.history[snapshot.epoch]
        if self._is_taken_in(run, own) and snapshot.kind == Snapshot.of(run).kind:
            return self._as_recorded(own)
        return {**self._apart_from_the_test(own), **_measured(snapshot, self.corpus)}

    def curve(self, run: Trained) -> list[Record]:
        """A record an epoch. Figures that have to be taken again are there only where a snapshot is kept."""
        manifest = run.manifest
        records = []
        for epoch, own in enumerate(manifest.history):
            if self._is_taken_in(run, own):
                records.append(self._as_recorded(own))
            elif epoch in manifest.snapshots:
                records.append(self.record(Snapshot.of(run, epoch)))
            else:
                records.append(self._apart_from_the_test(own))
        return records

    def final(self, run: Trained) -> Record:
        """The latest figures. Empty for a run that has failed, or has no vectors yet."""
        return self.record(Snapshot.of(run)) if run.history and not run.failure else {}

    def _is_taken_in(self, run: Trained, own: Record) -> bool:
        """Whether a record of the run's history holds this very test's figures."""
        return run.corpus.key == self.corpus.key and ("median_low" in own or "relatedness" in own)

    def _as_recorded(self, own: Record) -> Record:
        return {name: value for name, value in own.items() if name not in FITS} | self._apart_from_the_test(own)

    def _apart_from_the_test(self, own: Record) -> Record:
        has_one_table = len({run.corpus.key for run in self.runs}) == 1
        names = (*_OF_THE_TRAINING, *FITS) if has_one_table else _OF_THE_TRAINING
        return {name: own[name] for name in names if name in own}


def shared_tests(runs: Sequence[Trained]) -> list[SharedTest]:
    """One for each text among the runs, whatever their order. Runs that held nothing out have seen the questions, so
    they get a test apart. Imported vectors have no text, and are in none."""
    groups: dict[tuple[str, bool], list[Trained]] = {}
    for run in runs:
        if run.has_text:
            groups.setdefault((run.manifest.fingerprint, run.manifest.options.holdout > 0), []).append(run)
    return [SharedTest(_questions_for(group), group) for group in groups.values()]


def held_out_test(runs: Sequence[Trained]) -> SharedTest:
    """The one test that all of these can take, or an error that says why there is none."""
    if len({run.manifest.fingerprint for run in runs}) > 1 or not all(run.has_text for run in runs):
        raise WordlabError("Ranks and relatedness are left out: those of different texts cannot be compared.")
    test, *others = shared_tests(runs)
    if others or not test.is_held_out:
        raise WordlabError("Ranks and relatedness are left out: a run here held no text out.")
    return test


def _questions_for(runs: Sequence[Trained]) -> Corpus:
    """All vocabularies of one text start alike, and a smaller held-out share is always a part of a larger."""
    corpus = min(runs, key=lambda run: run.manifest.vocabulary).corpus
    return as_test(corpus, min(run.manifest.options.holdout for run in runs))


def as_test(corpus: Corpus, holdout: float) -> Corpus:
    """The same text and vocabulary, counted in the usual way. A narrower window has easier pairs."""
    usual = {name: getattr(CorpusOptions, name) for name in ("window", "weighting", "fraction")}
    options = corpus.options.with_values({**usual, "holdout": holdout})
    return corpus if options == corpus.options else corpus.with_options(**options.values())


@memo(4096)
def _measured(snapshot: Snapshot, test: Corpus) -> Record:
    return battery(test).measure(snapshot.run.vectors(snapshot.epoch), kind=snapshot.kind)
