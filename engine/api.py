"""The documented functions, for scripts and notebooks. The command line is built on them too."""

import sys
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from .analysis import distribution, words
from .analysis import ratios as counted
from .analysis.snapshot import Snapshot
from .arrays import Array
from .corpus import corpus as corpora
from .corpus.corpus import Corpus
from .corpus.options import CorpusOptions
from .errors import WordlabError
from .measures.battery import battery
from .measures.questions import Questions, read_questions, standard_questions
from .measures.rank_test import WORDS, Words
from .measures.scores import Score, score
from .models import make_model
from .models.base import Model
from .paths import user_path
from .reading.given import given_text
from .reading.source import Source
from .service.runtime import runtime
from .storage.manifest import Status
from .storage.run import Run


def load_corpus(
    source: str | Path | Source | None = None, *, text: str | Iterable[Any] | None = None, **options: Any
) -> Corpus:
    """Read and tokenise a text. Counting waits until the counts are needed.

    Args:
        source: A file, a folder, or a catalogue name such as "sotu".
        text: Instead of a source: a string, or documents that are each a string or a list of tokens, in a list, a
            pandas Series or a generator. Missing values are skipped, with a warning.
        **options: The corpus settings, such as `window`, `min_count`, `max_vocab` or `holdout`.
    """
    if (source is None) == (text is None):
        raise WordlabError("Give either a path or catalogue name, or text=…, and not both.")
    if source is None:
        source, defaults, missing = given_text(text)
        options = defaults | options
        if missing:
            warnings.warn(f"Missing values were skipped: {missing:,}.", stacklevel=2)
    corpus = corpora.load_corpus(source, CorpusOptions.of(options))
    for warning in corpus.warnings:
        warnings.warn(warning, stacklevel=2)
    return corpus


def as_corpus(corpus: Corpus | str | Path) -> Corpus:
    return corpus if isinstance(corpus, Corpus) else load_corpus(corpus)


def train(
    corpus: Corpus | str | Path,
    model: str | type[Model] | Model = "wordrank",
    *,
    out: str | Path | None = None,
    progress: bool = True,
    **settings: Any,
) -> Run:
    """Train a model and save the run.

    Args:
        corpus: From `load_corpus`, or a path or catalogue name.
        model: A name such as "glove", or a class or an instance, which may be your own.
        out: The run's folder; by default it goes among the saved runs, where the app finds it.
        progress: Whether to show a progress bar.
        **settings: The model's settings, such as `dim`, `preset` or `seed`. `wordlab settings MODEL` lists them.

    Returns:
        The run. One that diverges or collapses is returned too: see its `status` and `message`.
    """
    chosen = make_model(model, **settings)
    (run,) = runtime.start(as_corpus(corpus), [chosen], folder=user_path(out) if out else None)
    return _follow(run, progress)


def resume(run: Run, epochs: int = 0, *, progress: bool = True, model: type[Model] | Model | None = None) -> Run:
    """Finish a run that was stopped or interrupted, or train a finished one for longer.

    Args:
        run: The run, which is also returned.
        epochs: How many to add to a finished run.
        progress: Whether to show a progress bar.
        model: The class again, for a run of your own model that was opened from disk.
    """
    if model is not None:
        run.adopt(model)
    runtime.resume(run, epochs)
    return _follow(run, progress)


def _follow(run: Run, progress: bool) -> Run:
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
    pace = 0.1 if sys.stderr.isatty() or "ipykernel" in sys.modules else 5  # spare a log file
    try:
        with tqdm(
            total=1, desc=run.model.title, bar_format=layout, disable=not progress, mininterval=pace, miniters=0
        ) as bar:
            while not runtime.wait(run, 0.1):
                if job := runtime.job(run):
                    loss = f"J {run.history[-1]['loss']:.5g}" if run.history and "loss" in run.history[-1] else ""
                    bar.set_postfix_str(job.doing or loss, refresh=False)
                    bar.update(job.progress - bar.n)
            bar.set_postfix_str(run.status, refresh=False)
            bar.n = 1 if run.status is Status.FINISHED else bar.n
    except KeyboardInterrupt:
        if job := runtime.job(run):
            job.stop()
        runtime.wait(run, 1)
        print(f"Stopped. To go on: wordlab resume {run.folder}", file=sys.stderr)
        raise
    if run.status is Status.FAILED:
        raise WordlabError(run.message)
    return run


def vectors(run: Run, kind: str = "sum", epoch: int | None = None) -> Array:
    """The vectors, as a (words, dim) float32 array in the order of `run.words`.

    Args:
        run: A trained or imported run.
        kind: "sum" for u + v, "word" or "context".
        epoch: Take the snapshot at or before this epoch; by default the latest. Early ones are rounded to a byte.
    """
    return run.vectors(epoch).pick(kind)


def neighbours(run: Run, word: str, most: int = 10, kind: str = "sum") -> list[tuple[str, float]]:
    """The nearest words, best first, each with its cosine.

    Args:
        run: A trained or imported run.
        word: A word of its vocabulary, in any case.
        most: How many to give.
        kind: "sum" for u + v, "word" or "context".
    """
    return words.neighbours(Snapshot.of(run, kind=kind), word, most)


def analogy(run: Run, a: str, b: str, c: str, most: int = 10, kind: str = "sum") -> list[tuple[str, float]]:
    """a is to b as c is to which words? They come best first, each with its cosine to b − a + c.

    Args:
        run: A trained or imported run.
        a: As "man" in "man is to king as woman is to queen".
        b: As "king".
        c: As "woman". None of the three is among the answers.
        most: How many to give.
        kind: "sum" for u + v, "word" or "context".
    """
    return words.analogy(Snapshot.of(run, kind=kind), a, b, c, most)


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


def ratios(corpus: Corpus | str | Path, i: str, j: str, probes: Sequence[str] | None = None) -> list[counted.Ratio]:
    """P_ik, P_jk and their ratio, counted over the whole text.

    Args:
        corpus: From `load_corpus`, or a path or catalogue name.
        i: One word.
        j: The word to set it against.
        probes: The contexts k. By default some are suggested: with i, with j, with both and with neither.

    Returns:
        A record a probe: `probe`, `x_ik`, `x_jk`, `p_ik`, `p_jk`, `ratio`, and the occurrences `n_ik` and `n_jk`.
    """
    return counted.ratios(as_corpus(corpus).whole, i, j, [probes] if isinstance(probes, str) else probes)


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
