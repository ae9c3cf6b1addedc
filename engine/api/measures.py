"""How good a run's vectors are."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..analysis import distribution
from ..analysis.snapshot import Snapshot
from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..measures.battery import battery
from ..measures.questions import Questions, read_questions, standard_questions
from ..measures.rank_test import WORDS, Words
from ..measures.scores import Score, score
from ..reading.source import Source
from ..storage.run import Run
from .texts import as_corpus


def ranks(run: Run, pairs: str = "held-out", epoch: int | None = None, words: Words = "all") -> dict[str, Any]:
    """How high the model ranks the contexts that really occur; 0 is best.

    Args:
        run: A run of a model that has contexts.
        pairs: "held-out"; those of them that training had "seen", or "unseen"; or "training".
        epoch: Take the snapshot at or before this epoch; by default the latest.
        words: "all", or "content" to leave the commonest out, as the app does.

    Returns:
        The `median`, `mrr` and `hits` in the top 10, and how many `pairs` they rest on. For content words, also the
        median's 95% `interval`, and the `baselines`: the medians by `frequency` and by `counts`.
    """
    if pairs not in distribution.PAIRS:
        raise WordlabError(f"pairs must be one of {', '.join(distribution.PAIRS)}, not {pairs!r}.")
    if words not in WORDS:
        raise WordlabError(f"words must be one of {', '.join(WORDS)}, not {words!r}.")
    if not run.model.has_contexts:
        raise WordlabError(f"{run.manifest.name} has no context vectors, so it ranks nothing. Choose another run.")
    training = pairs == "training"
    found = distribution.part(distribution.ranks_of(Snapshot.of(run, epoch), run.corpus, training)[words], pairs)
    if not len(found):
        raise WordlabError(f"This run has no {pairs} pairs. Ask for the training pairs, or train with a holdout.")
    result = {**found.summary(), "pairs": len(found)}
    if words == "all":
        return result
    baselines = distribution.rank_test(run.corpus, training).baselines
    medians = {name: distribution.part(each[words], pairs).median for name, each in baselines.items()}
    return {**result, "interval": found.interval(), "baselines": medians}


def relatedness(
    run: Run, kind: str = "sum", epoch: int | None = None, corpus: Corpus | str | Path | None = None
) -> Score:
    """How often a word is nearer to a neighbour in held-out text than to a decoy. It needs no ratings, so it serves
    any language; it rewards a shared topic, and not likeness.

    Args:
        run: A trained or imported run.
        kind: "sum" for u + v, "word" or "context".
        epoch: Take the snapshot at or before this epoch; by default the latest.
        corpus: The text to ask about; by default the run's own. Imported vectors need one.

    Returns:
        A score, with `value` from 0 to 1 (chance is 0.5), its 95% `interval`, and `covered` of `asked` questions.
    """
    if corpus is None and not run.has_text:
        raise WordlabError(f"{run.manifest.name} was imported, so it has no text. Give one, as corpus=….")
    corpus = as_corpus(corpus or run.corpus)
    test = battery(corpus).relatedness
    if not len(test.questions):
        raise WordlabError(f"Too little of {corpus.name} is held out. Raise the held-out share, or use a longer text.")
    embedding = Snapshot.of(run, epoch, kind).embedding
    return test.score(embedding.matrix, embedding.words)


def scores(runs: Run | Sequence[Run], questions: str | Path | list[Questions] | None = None, kind: str = "sum") -> Any:
    """Scores on similarity and analogy test sets.

    Args:
        runs: A run, or a list of runs, which are then all scored on the questions that every one covers.
        questions: A file of your own pairs or analogies; by default the standard sets.
        kind: "sum" for u + v, "word" or "context".

    Returns:
        Each set's score by its name, with `value`, `interval`, `covered` and `asked`. A list gives a list of those.
    """
    if questions is None:
        sets = list(standard_questions().values())
    else:
        sets = questions if isinstance(questions, list) else read_questions(Source.from_path(questions))
    embeddings = [Snapshot.of(run, kind=kind).embedding for run in ([runs] if isinstance(runs, Run) else runs)]
    by_set = {each.name: score(embeddings, each) for each in sets}
    found: list[dict[str, Score]] = [{name: row[at] for name, row in by_set.items()} for at in range(len(embeddings))]
    return found[0] if isinstance(runs, Run) else found
