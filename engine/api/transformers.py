"""What a transformer makes of a word in its passages."""

from dataclasses import dataclass
from pathlib import Path

from ..arrays import Array
from ..corpus.corpus import Corpus
from ..errors import WordlabError
from ..service.runtime import runtime
from ..transformer import hub
from ..transformer.senses import uses_of
from .texts import as_corpus


@dataclass(frozen=True, eq=False)
class InContext:
    passages: list[str]
    vectors: Array  # (passages, dim) float32


def in_context(
    corpus: Corpus | str | Path, word: str, model: str | Path = hub.MINILM, layer: int = -2, most: int = 120
) -> InContext:
    """A word's vector in each of its passages, as a transformer reads them.

    Args:
        corpus: From `load_corpus`, or a path or catalogue name.
        word: A word of its vocabulary.
        model: A name on Hugging Face, which is downloaded if it is not on disk, or a folder.
        layer: 0 is the input, before any neighbour is mixed in. −1 is the last.
        most: How many passages to take, evenly spread over the word's occurrences.

    Returns:
        A record of the `passages`, as tokens with spaces between them, and `vectors`, with one row for each.
    """
    corpus = as_corpus(corpus)
    corpus.find(word)  # a slip in the word should not cost a download
    uses = runtime.call(uses_of, hub.download(hub.full_name(model)), corpus, word, most)
    count = len(uses.layers)
    if not isinstance(layer, int) or not -count <= layer < count:
        raise WordlabError(f"This model's layers are 0 to {count - 1}, or −1 for the last, and not {layer!r}.")
    return InContext([str(passage) for passage in uses.passages], uses.layers[layer].copy())
