"""Where a transformer's files are: in a folder, or in Hugging Face's cache. Only `download` uses the network."""

import io
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..corpus.corpus import Corpus
from ..corpus.examples import is_chinese
from ..errors import WordlabError
from ..paths import user_path
from ..reading.download import OnBytes

PREFIX = "hf:"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MEGABYTES = {MINILM: 90, MULTILINGUAL: 485}  # the download of each model that the app offers to everyone
TITLES = {MINILM: "MiniLM", MULTILINGUAL: "Multilingual MiniLM", "openai-community/gpt2": "GPT-2"}
_SHORT_NAMES = {
    "minilm": MINILM,
    "multilingual": MULTILINGUAL,
    "gpt2": "openai-community/gpt2",
    "gpt-2": "openai-community/gpt2",
}
_WEIGHTS = "model.safetensors"
_VOCABULARIES = ("tokenizer.json", "vocab.txt", "vocab.json", "spiece.model", "sentencepiece.bpe.model")
_SMALL_FILES = ["config.json", "tokenizer_config.json", "special_tokens_map.json", "merges.txt", *_VOCABULARIES]


def model_for(corpus: Corpus) -> str:
    """The one that we offer for this text. MiniLM knows only English."""
    return MULTILINGUAL if is_chinese(corpus) else MINILM


def is_transformer(file: str | Path) -> bool:
    """Whether this is "hf:…", or a folder that a transformer was saved in."""
    if str(file).startswith(PREFIX):
        return True
    folder = user_path(file)
    return (folder / "config.json").is_file() and has_vocabulary(folder)


def has_vocabulary(folder: Path) -> bool:
    return any((folder / name).is_file() for name in _VOCABULARIES)


def full_name(typed: str | Path) -> str:
    """A folder's whole path, or else a model's name on Hugging Face."""
    name = str(typed).removeprefix(PREFIX).strip()
    if not name:
        raise WordlabError(
            "Name a model on Hugging Face, such as {example}, or a folder that holds one.", example=MINILM
        )
    folder = user_path(name)
    return str(folder.resolve()) if folder.is_dir() else _SHORT_NAMES.get(name.lower(), name)


def title(name: str) -> str:
    return TITLES.get(name, Path(name).name)


def on_disk(name: str) -> Path | None:
    """The folder of the model with this full name, unless it has yet to be downloaded."""
    if not find_spec("transformers"):
        raise WordlabError("This needs the transformers library. Install it: pip install transformers")
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import try_to_load_from_cache

    try:
        weights = try_to_load_from_cache(name, _WEIGHTS)
    except ValueError:
        raise WordlabError(
            "“{name}” is neither a folder nor a model's name, such as {example}.", name=name, example=MINILM
        ) from None
    return Path(weights).parent if isinstance(weights, str) and is_transformer(Path(weights).parent) else None


def download(name: str, on_bytes: OnBytes | None = None) -> Path:
    """The model's folder, fetched if it is not on disk. Without `on_bytes`, progress shows on standard error."""
    if folder := on_disk(name):
        return folder
    from huggingface_hub import errors, hf_hub_download, snapshot_download

    bar = _reporting_bar(on_bytes) if on_bytes else None
    try:
        snapshot_download(name, allow_patterns=_SMALL_FILES, tqdm_class=_reporting_bar(lambda done, total: None))
        return Path(hf_hub_download(name, _WEIGHTS, tqdm_class=bar)).parent
    except errors.RemoteEntryNotFoundError:
        raise WordlabError(
            "{name} has no file {file}, and other kinds of weights can run code. Choose another model.",
            name=name,
            file=_WEIGHTS,
        ) from None
    except errors.RepositoryNotFoundError:
        raise WordlabError(
            "There is no folder “{name}”, and Hugging Face has no public model of that name. Check the spelling.",
            name=name,
        ) from None
    except (OSError, errors.HTTPError) as error:
        raise WordlabError(
            "Could not download {name} from huggingface.co ({cause}). Check the name, the connection "
            "and the free disk space, and try again. A model that is already on disk needs no network.",
            name=name,
            cause=type(error).__name__,
        ) from None


def _reporting_bar(on_bytes: OnBytes) -> type[tqdm]:
    """A progress bar that tells `on_bytes` in place of drawing itself."""

    class Bar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **{**options, "file": io.StringIO(), "disable": False})

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            on_bytes(int(self.n), int(self.total or 0))

    return Bar
