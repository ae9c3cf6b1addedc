"""The settings that turn a text into counts."""

from dataclasses import dataclass
from typing import Any

from ..settings import Settings, setting

TABLE_OPTIONS = ("column", "where")  # they belong to one table, so the app offers them beside it
READING_OPTIONS = (
    "tokenizer",
    "stop_words",
    "documents",
    "markup",
    "encoding",
    *TABLE_OPTIONS,
)  # the rest act on tokens


@dataclass(frozen=True, kw_only=True)
class CorpusOptions(Settings):
    window: int = setting(
        10,
        "Window",
        "How many tokens either side of a word count as its contexts.",
        low=1,
        high=100,
        search=(2, 15),
        stops=(1, 2, 3, 5, 7, 10, 15, 20),
    )
    min_count: int = setting(
        5, "Minimum count", "Rarer words are removed before windows are taken.", low=1, high=10**9, search=(2, 50)
    )
    max_vocab: int = setting(
        0,
        "Vocabulary cap",
        "Keep only this many of the most frequent words; 0 keeps all.",
        low=0,
        high=10**7,
        rare=True,
    )
    fraction: float = setting(
        1.0,
        "Share of the text",
        "Train on a random share of the text. The vocabulary and the held-out questions stay the same.",
        low=0.001,
        high=1,
        search=(0.1, 1.0),
        rare=True,
    )
    holdout: float = setting(
        0.05,
        "Held-out share",
        "The share of text kept from training: half for the curves, half set aside for a final check.",
        low=0,
        high=0.9,
        rare=True,
    )
    weighting: str = setting(
        "harmonic",
        "Window weight",
        "A pair d tokens apart adds 1/d (harmonic) or 1 (uniform).",
        choices=("harmonic", "uniform"),
        search=("harmonic", "uniform"),
        rare=True,
    )
    tokenizer: str = setting(
        "auto",
        "Tokenizer",
        "auto finds words, and segments Chinese that has no spaces; chinese always segments and words never does; "
        "whitespace keeps punctuation and markup.",
        choices=("auto", "words", "whitespace", "chinese", "characters"),
        rare=True,
    )
    stop_words: str = setting(
        "",
        "Stop words",
        "Common words to remove before counting, split by commas. A language, such as english, german or chinese, "
        "stands for its usual list. On the command line, so does the path of a file for the words in it.",
        rare=True,
    )
    documents: str = setting(
        "auto",
        "A document is",
        "No window crosses a document's end. auto takes lines, or paragraphs if the text is hard-wrapped.",
        choices=("auto", "lines", "paragraphs"),
        rare=True,
    )
    markup: str = setting(
        "remove",
        "Markup",
        "Tags, entities, escapes, web and e-mail addresses, subtitles' times, and Project Gutenberg's licence.",
        choices=("remove", "keep"),
        rare=True,
    )
    encoding: str | None = setting(
        None, "Encoding", "The file's encoding, such as utf-8 or cp1252; auto detects it.", kind=str, rare=True
    )
    column: str | None = setting(
        None, "Column", "The name or number (from 1) of the column that holds a table's text.", kind=str, rare=True
    )
    where: str = setting(
        "", "Only rows where", "A test on another column of a table, such as label=good or year<1900.", rare=True
    )

    def recorded(self) -> dict[str, Any]:
        """The values that name a study. Those that the first studies lack count only when set, so that the same
        request still finds the same study."""
        unset = {"markup", "where", "fraction"} - set(self.changes())
        return {name: value for name, value in self.values().items() if name not in unset}
