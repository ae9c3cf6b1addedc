"""A transformer in memory. It is read from safetensors only, and no code that comes with it is run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import regex

from ..arrays import Array
from ..errors import WordlabError
from ..phrases import phrase
from ..reading.spelling import as_written, is_han
from .hub import MULTILINGUAL, has_vocabulary, on_disk

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_SAFELY: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}


@dataclass(frozen=True, eq=False)
class Transformer:
    tokenizer: Any
    network: Any
    only_chinese: bool = False  # else most of a Chinese word's neighbours are its translations

    @classmethod
    def load(cls, folder: Path) -> "Transformer":
        from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

        logging.set_verbosity_error()  # it would list the weights of the output layer, which we leave out
        logging.disable_progress_bar()
        if not any(folder.glob("*.safetensors")) or not has_vocabulary(folder):
            raise WordlabError(
                "{folder} must hold a model's config.json, its tokenizer, and its weights as safetensors, since other "
                "kinds can run code. Save both the model and the tokenizer there with save_pretrained.",
                folder=folder,
            )
        try:
            # A config can ask for kernels from the hub, for attention or for quantised weights. Those are code too.
            config = AutoConfig.from_pretrained(folder, **_SAFELY)
            if getattr(config, "quantization_config", None):
                raise ValueError(phrase("its weights are quantised."))
            tokenizer = AutoTokenizer.from_pretrained(folder, **_SAFELY)
            network, report = AutoModel.from_pretrained(
                folder,
                use_safetensors=True,
                attn_implementation="eager",
                dtype="float32",
                output_loading_info=True,
                **_SAFELY,
            )
        except MemoryError:
            raise
        except Exception as error:  # the library raises many kinds for a damaged or foreign model
            cause = str(error)
            if "\n" in cause:
                cause = cause.strip().partition("\n")[0]
            raise WordlabError(
                "Could not read the model in {folder}: {cause} Choose a text model that needs no code of its own.",
                folder=folder,
                cause=cause,
            ) from None
        # The library fills what is missing with random numbers. We never use the pooler.
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise WordlabError(
                "The model in {folder} lacks weights, such as {name}. Save or fetch it again.",
                folder=folder,
                name=missing[0],
            )
        encoder = network.get_encoder() if config.is_encoder_decoder else network
        return cls(tokenizer, encoder, only_chinese=folder == on_disk(MULTILINGUAL))

    def pieces(self, word: str) -> list[str]:
        """How the word is cut in the middle of a sentence."""
        ids = self.tokenizer.encode(f" {word}", add_special_tokens=False)
        pieces = [self.tokenizer.decode([each]).strip() for each in ids]
        return [piece for piece in pieces if piece]  # SentencePiece makes a piece of the space before Chinese

    def input_table(self) -> tuple[list[str], Array]:
        """The words that are one piece, in lower case, and their rows. “King” stands in only if there is no “king”."""
        table = self.network.get_input_embeddings().weight.detach().numpy()
        ids = range(min(len(self.tokenizer), len(table)))
        spellings = [text.strip() for text in self.tokenizer.batch_decode([[each] for each in ids])]
        cut = self.tokenizer([f" {each}" for each in spellings], add_special_tokens=False)["input_ids"]
        rows: dict[str, int] = {}
        for row, spelling in enumerate(spellings):
            word = spelling.lower()
            if is_han(word):  # no space marks the start of a Chinese word, so every such piece counts
                rows.setdefault(word, row)
            elif cut[row] == [row] and _WORD.fullmatch(spelling) and (spelling == word or word not in rows):
                rows[word] = row
        if self.only_chinese:
            rows = {word: row for word, row in rows.items() if is_han(word)}
        if not rows:
            raise WordlabError("This model's vocabulary has no whole words. Choose another model.")
        # A vocabulary starts with its alphabet, and then runs roughly from frequent to rare.
        words = sorted(rows, key=lambda word: len(word) == 1)
        return words, table[[rows[word] for word in words]]

    def in_passages(self, passages: Sequence[tuple[str, str, str]]) -> Array:
        """(layers + 1, passages, dim): the vector of each passage's middle part, as the mean over its pieces."""
        import torch
        from torch.nn.utils.rnn import pad_sequence

        torch.set_num_threads(1)  # several would stall each other whenever a run is training
        texts = [as_written(" ".join(parts)) for parts in passages]
        cut = self.tokenizer(texts, return_offsets_mapping=True)
        if max(map(len, cut["input_ids"])) > self.tokenizer.model_max_length:
            raise WordlabError("A passage has more pieces than this model can read. Choose another word or text.")
        ids = pad_sequence([torch.tensor(each) for each in cut["input_ids"]], batch_first=True)
        is_text = pad_sequence([torch.ones(len(each)) for each in cut["input_ids"]], batch_first=True)
        with torch.inference_mode():
            layers = self.network(input_ids=ids, attention_mask=is_text, output_hidden_states=True).hidden_states
        states = torch.stack(layers).numpy()  # (layers + 1, passages, pieces, dim)
        vectors = []
        for at, (before, word, _) in enumerate(passages):
            end = len(as_written(f"{before} {word}"))
            spans = np.array(cut["offset_mapping"][at])
            own = np.flatnonzero((spans[:, 1] > end - len(word)) & (spans[:, 0] < end))
            if not len(own):
                raise WordlabError("This model reads nothing in “{word}”. Choose another word.", word=word)
            vectors.append(states[:, at, own].mean(1))
        return np.stack(vectors, 1)
