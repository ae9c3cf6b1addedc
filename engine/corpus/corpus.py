"""A text together with its vocabulary and counts."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ..arrays import Array
from ..errors import WordlabError, did_you_mean
from ..native import cores
from .cache import cached
from .catalogue import find_source
from .counts import Counts, count, window_weights
from .options import CorpusOptions
from .read import read_documents
from .source import Source
from .split import Share, Stretches, stretches
from .tokenise import Tokens, normalise, tokenise


@dataclass(frozen=True, eq=False)
class Corpus:
    name: str
    tokens: Tokens
    options: CorpusOptions
    origin: str = ""  # as in Source

    @cached_property
    def words(self) -> list[str]:
        """The vocabulary, most frequent first. It comes from the whole text, held-out shares included."""
        size = int((self.tokens.frequency >= self.options.min_count).sum())
        return self.tokens.words[: min(size, self.options.max_vocab or size)]

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @property
    def documents(self) -> int:
        return len(self.tokens.starts) - 1

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Equal for two corpora exactly when their vocabulary, split and counts are."""
        options = self.options
        return self.tokens.fingerprint, len(self.words), options.window, options.weighting, options.holdout

    @cached_property
    def counts(self) -> Counts:
        """X, over the training share."""
        return self.counts_of(Share.TRAINING)

    @cached_property
    def held_out(self) -> Counts:
        return self.counts_of(Share.HELD_OUT)

    @cached_property
    def training_frequency(self) -> Array:
        return np.bincount(self.text(Share.TRAINING).ids, minlength=len(self.words))

    @cached_property
    def whole_text(self) -> Stretches:
        """Every in-vocabulary token, one stretch a document, with nothing held out."""
        return stretches(self.tokens, len(self.words), 0, Share.TRAINING)

    def text(self, share: Share) -> Stretches:
        return stretches(self.tokens, len(self.words), self.options.holdout, share)

    def counts_of(self, share: Share) -> Counts:
        weights = window_weights(self.options.window, self.options.weighting)
        threads = 1 if len(self.tokens.ids) < 100_000 else min(cores(), 8)
        return cached(
            ("counts", int(share), *self.key),
            lambda: count(self.text(share), len(self.words), weights, threads),
            Counts.pack,
            Counts.unpack,
        )

    def with_options(self, **changes: object) -> "Corpus":
        return replace(self, options=CorpusOptions.of({**self.options.values(), **changes}))

    def find(self, typed: str) -> int:
        """A typed word's number, or an error that says why it has none."""
        word = typed if typed in self.index else normalise(typed.strip())
        if word in self.index:
            return self.index[word]
        advice = did_you_mean(word, self.words) or f" Try a word of this corpus, such as {self.words[-1]}."
        if word not in self.tokens.words:
            raise WordlabError(f"“{typed}” is not in {self.name}.{advice}")
        seen = int(self.tokens.frequency[self.tokens.words.index(word)])
        fix = "lower the minimum count" if seen < self.options.min_count else "raise the vocabulary cap"
        raise WordlabError(f"“{typed}” is too rare for the vocabulary (seen {seen:,}×); {fix} to keep it.{advice}")


def load_corpus(source: str | Path | Source, options: CorpusOptions | None = None) -> Corpus:
    """Read and tokenise a path, a catalogue name or a Source. Counting waits until counts are asked for."""
    options = options or CorpusOptions()
    found = source if isinstance(source, Source) else find_source(source)

    def read() -> Tokens:
        tokens = tokenise(read_documents(found, options), options.tokenizer)
        if not len(tokens.ids):
            raise WordlabError(f"There are no words in {found.name}. Choose a file or paste a text that has some.")
        return tokens

    key = ("tokens", found.digest, options.tokenizer, options.documents, options.encoding, options.column)
    corpus = Corpus(found.name, cached(key, read, Tokens.pack, Tokens.unpack), options, found.origin)
    if not corpus.words:
        raise WordlabError(
            f"No word in {found.name} occurs {options.min_count} times; the most frequent occurs "
            f"{np.max(corpus.tokens.frequency)}×. Lower the minimum count (--min-count), or use a longer text."
        )
    return corpus
