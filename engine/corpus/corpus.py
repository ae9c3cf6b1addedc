"""A text together with its vocabulary and counts."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_hexdigest

from ..arrays import Array
from ..errors import OptionError, WordlabError, did_you_mean
from ..memory import check_memory
from ..native import cores
from ..phrases import phrase, sentences, with_commas
from ..reading.limits import BYTES_A_TOKEN
from ..reading.read import Reader
from ..reading.reading import notes_of, warnings_of
from ..reading.source import Source
from ..reading.spelling import case_folded, loosely, normalise
from ..settings import spelled
from .cache import cached
from .catalogue import find_source, text_title
from .counts import Counts, count, expected_pairs, window_weights
from .options import READING_OPTIONS, CorpusOptions
from .split import Share, Stretches, stretches
from .stop_words import LANGUAGES, refuse_paths, stop_list
from .tokenise import Tokens, tokenise

LONGEST_WORD = 1000  # characters
BYTES_A_PAIR = 24  # a context, a count and a weight, and a second copy of each while they are being made


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    name: str
    tokens: Tokens
    options: CorpusOptions
    origin: str = ""  # as in Source
    altered_counts: Counts | None = None  # stand in for the text's own, in an experiment

    def __repr__(self) -> str:
        options = "".join(f", {name}={value!r:.60}" for name, value in self.options.changes().items())
        return (
            f"<Corpus {self.name!r}: {self.documents:,} documents, {len(self.tokens.ids):,} tokens, "
            f"{len(self.words):,} words in the vocabulary{options}>"
        )

    @property
    def title(self) -> str:
        return text_title(self.origin, self.name)

    @property
    def notes(self) -> list[str]:
        """What the reader removed or assumed, and how to change it."""
        return notes_of(self.tokens.readings)

    @property
    def warnings(self) -> list[str]:
        """Why the words may not be the text's own."""
        return warnings_of(self.tokens.readings)

    @cached_property
    def words(self) -> list[str]:
        """The vocabulary, most frequent first. It comes from the whole text, held-out shares included."""
        size = int((self.tokens.frequency >= self.options.min_count).sum())
        return self.tokens.words[: min(size, self.options.max_vocab or size)]

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def _any_case(self) -> dict[str, int]:
        """Imported words may have capitals, and spaces or underscores. Of two alike, the more frequent wins."""
        return {loosely(word): number for word, number in reversed(self.index.items())}

    @property
    def documents(self) -> int:
        return len(self.tokens.starts) - 1

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Equal for two corpora exactly when their vocabulary, split and counts are."""
        options = self.options
        counting = (options.window, options.weighting, options.holdout, options.fraction)
        altered = self.altered_counts and xxh3_64_hexdigest(self.altered_counts.values.data)
        return self.tokens.fingerprint, len(self.words), *counting, altered

    @property
    def is_counted(self) -> bool:
        return "counts" in vars(self)

    @cached_property
    def counts(self) -> Counts:
        """X, over the training share."""
        return self.altered_counts or self.counts_of(Share.TRAINING)

    @cached_property
    def held_out(self) -> Counts:
        return self.counts_of(Share.HELD_OUT)

    @cached_property
    def training_frequency(self) -> Array:
        return np.bincount(self.text(Share.TRAINING).ids, minlength=len(self.words))

    @cached_property
    def whole(self) -> "Corpus":
        """The same text and vocabulary, with nothing held out."""
        return self.with_options(holdout=0, fraction=1)

    @cached_property
    def memory(self) -> int:
        """About how many bytes counting and training need, the vectors aside. Nothing is counted to find out."""
        pairs = expected_pairs(self.tokens.frequency[: len(self.words)], self.options.window)
        return BYTES_A_PAIR * pairs + BYTES_A_TOKEN * len(self.tokens.ids)

    def text(self, share: Share) -> Stretches:
        return stretches(self.tokens, len(self.words), self.options.holdout, share, self.options.fraction)

    def training_total(self) -> float:
        """ΣX, from the stretches' lengths: adding up the float32 counts would lose the last digits."""
        lengths = np.diff(self.text(Share.TRAINING).starts)
        weights = window_weights(self.options.window, self.options.weighting)
        return float(sum(2 * w * np.maximum(lengths - gap, 0).sum() for gap, w in enumerate(weights, 1)))

    def counts_of(self, share: Share) -> Counts:
        def count_it() -> Counts:
            return self.count(self.text(share))

        key = ("counts", int(share), *self.key)
        return cached(key, count_it, Counts.pack, Counts.unpack, lambda _: self.cache_name)

    @property
    def cache_name(self) -> str:
        """What its files in the cache are named by. Empty for an upload or a pasted text, which leave none."""
        return self.tokens.fingerprint if self.origin else ""

    def count(self, text: Stretches) -> Counts:
        """Any text of this vocabulary, with this window. Nothing is cached."""
        check_memory(self.memory, phrase("Counting {name}", name=self.name))
        weights = window_weights(self.options.window, self.options.weighting)
        return count(text, len(self.words), weights, 1 if len(text.ids) < 100_000 else min(cores(), 8))

    def shuffled_counts(self, random: np.random.Generator) -> Counts:
        """N: the counts of the training share's tokens in random order."""
        text = self.text(Share.TRAINING)
        return self.count(Stretches(random.permutation(text.ids), text.starts))

    def with_options(self, **changes: object) -> "Corpus":
        """The same tokens, counted another way."""
        options = CorpusOptions.of({**self.options.values(), **changes})
        return replace(self, options=options, altered_counts=None).checked()

    def as_if_read_with(self, options: CorpusOptions) -> "Corpus":
        """For a text whose file is gone, such as a saved run's. More stop words can still be taken out of its
        tokens. Any other change to how it is read is refused."""
        had = stop_list(self.options.stop_words)
        wanted = stop_list(options.stop_words)
        for name in READING_OPTIONS:
            was = getattr(self.options, name)
            if (not had <= wanted) if name == "stop_words" else getattr(options, name) != was:
                raise OptionError(
                    "A saved run keeps the words of {name}, but not the file, so it cannot be read another way. "
                    "Set “{setting}” back to {value}, or bring the text again.",
                    name,
                    name=self.name,
                    setting=options.specs()[name].label,
                    value=spelled(was) or phrase("nothing"),
                )
        tokens = self.tokens
        if added := wanted - had:
            refuse_paths(options.stop_words)
            tokens = _without(frozenset(map(case_folded, added)) if tokens.is_case_folded else added, tokens, self.name)
        return replace(self, tokens=tokens, options=options, altered_counts=None).checked()

    def checked(self) -> "Corpus":
        if not self.words:
            problem = phrase(
                "No word in {name} occurs {needed} times; the most frequent occurs {most}×. Lower the minimum count, "
                "or use a longer text.",
                name=self.name,
                needed=self.options.min_count,
                most=np.max(self.tokens.frequency),
            )
            raise OptionError(sentences(*self.warnings[:1], problem), "min_count")
        if len(longest := max(self.words, key=len)) > LONGEST_WORD:
            raise WordlabError(
                "A word of {name} has {length:,} characters (“{start}…”), and the limit is {limit:,}. Raise the "
                "minimum count, or for text without spaces use the characters tokenizer.",
                name=self.name,
                length=len(longest),
                start=longest[:20],
                limit=LONGEST_WORD,
            )
        return self

    def find(self, typed: str) -> int:
        """A typed word's number, or an error that says why it has none."""
        spell = case_folded if self.tokens.is_case_folded else normalise
        word = spell(typed.strip())
        for form in (typed, typed.strip(), word, word.removesuffix(".")):  # the token of "U.S." is u.s
            if form in self.index:
                return self.index[form]
        if (number := self._any_case.get(loosely(typed))) is not None:
            return number
        advice = did_you_mean(word, self.words)
        advice = advice or phrase("Try a word of this corpus, such as {word}.", word=self.words[-1])
        raise WordlabError(sentences(self._why_missing(typed, word), advice))

    def _why_missing(self, typed: str, word: str) -> str:
        if word not in self.tokens.words:
            return phrase("“{word}” is not in {corpus}.", word=typed, corpus=self.title)
        seen = int(self.tokens.frequency[self.tokens.words.index(word)])
        if seen < self.options.min_count:
            return phrase(
                "“{word}” is too rare for the vocabulary (seen {seen:,}×); lower the minimum count to keep it.",
                word=typed,
                seen=seen,
            )
        return phrase(
            "“{word}” is too rare for the vocabulary (seen {seen:,}×); raise the vocabulary cap to keep it.",
            word=typed,
            seen=seen,
        )


def _without(stop_words: frozenset[str], tokens: Tokens, name: str) -> Tokens:
    if stop_words.issuperset(tokens.words):
        raise OptionError("Every word of {name} is a stop word. Shorten Stop words.", "stop_words", name=name)
    return tokens.without(stop_words)


def load_corpus(source: str | Path | Source, options: CorpusOptions | None = None) -> Corpus:
    """Read and tokenise a path, a catalogue name or a Source. Counting waits until counts are asked for."""
    options = options or CorpusOptions()
    found = source if isinstance(source, Source) else find_source(source)

    def read() -> Tokens:
        reader = Reader(found, options)
        refuse_paths(options.stop_words)
        tokens = tokenise(reader.documents(), options.tokenizer)
        if not len(tokens.ids):
            raise WordlabError(
                "There are no words in {name}. Choose a file or paste a text that has some.", name=found.name
            )
        tokens = replace(tokens, readings=tuple(reader.readings))
        if not (stop_words := stop_list(options.stop_words)):
            return tokens
        if stop_words.isdisjoint(tokens.words):
            reader.readings[0].warnings.append(
                phrase(
                    "None of the stop words is in {name}, so nothing was removed. Give words, a file that lists them, "
                    "or one of these languages: {languages}.",
                    name=found.name,
                    languages=with_commas(LANGUAGES),
                )
            )
        return _without(stop_words, tokens, found.name)

    key = ("tokens", found.digest, *(getattr(options, name) for name in READING_OPTIONS))
    tokens = cached(key, read, Tokens.pack, Tokens.unpack, lambda each: each.fingerprint if found.origin else "")
    return Corpus(found.name, tokens, options, found.origin).checked()
