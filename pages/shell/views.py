"""A view is one frozen record of all that decides a page's picture. The controls, the address and pins come from it.

A field's name is its key in the address, and so a promise to everyone who has saved a link. A field may be a str, int,
float or bool, or a tuple of str or of int. None means that the page decides, from the data on show.
"""

import base64
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cache
from types import UnionType
from typing import Any, Self, get_args, get_origin, get_type_hints
from urllib.parse import parse_qs, urlencode

from wordlab.engine.corpus.options import CorpusOptions
from wordlab.engine.errors import WordlabError
from wordlab.engine.models import MODELS
from wordlab.engine.models.base import Model
from wordlab.engine.phrases import phrase
from wordlab.engine.settings import Spec, spelled
from wordlab.engine.solver_settings import PRESETS

Address = Mapping[str, Sequence[str]]  # a query, in which a key may be repeated
FIRST_CORPUS = "sotu"
FIRST_MODELS = ("glove", "wordrank")
TRY = "try"  # stands for the current try among chosen runs, and starts the names of its tasks, which all pages share
TYPED = Spec("", "", "", str)
_LONGEST_LIST = 600  # characters; a longer one is compressed
_PACKED = "zip "
_MOST_UNPACKED = 2**20  # bytes


def family(specs: Mapping[str, Spec]) -> Any:
    """A field for settings that are declared elsewhere. It holds those that have been set, by their keys."""
    return field(default_factory=dict, metadata={"specs": specs})


@dataclass(frozen=True)
class LinkKey:
    spec: Spec
    is_tuple: bool = False
    family: str = ""  # the field that holds it, if it is not a field itself

    def read(self, texts: Sequence[str]) -> Any:
        if not self.is_tuple:
            return self.spec.parse("", texts[-1])
        if self.spec.kind is int:
            return tuple(self.spec.parse("", text) for text in texts[-1].split())
        if texts[0].startswith(_PACKED):
            packed = base64.urlsafe_b64decode(texts[0].removeprefix(_PACKED))
            texts = zlib.decompressobj().decompress(packed, _MOST_UNPACKED).decode().split("\n")
        return tuple(texts) if any(texts) else ()

    def write(self, value: Any) -> list[str]:
        if not self.is_tuple:
            return [repr(value).removesuffix(".0") if isinstance(value, float) else spelled(value)]
        if self.spec.kind is int:
            return [" ".join(map(str, value))]
        lines = "\n".join(value)
        if len(lines) > _LONGEST_LIST or lines.startswith(_PACKED):
            return [_PACKED + base64.urlsafe_b64encode(zlib.compress(lines.encode(), 9)).decode()]
        return list(value) or [""]


def link_keys(kind: type) -> dict[str, LinkKey]:
    return _link_keys(kind)


@cache
def _link_keys(kind: type) -> dict[str, LinkKey]:
    hints = get_type_hints(kind)
    keys: dict[str, LinkKey] = {}
    for each in fields(kind):
        hint = hints[each.name]
        if isinstance(hint, UnionType):
            hint = get_args(hint)[0]
        if "specs" in each.metadata:
            keys |= {key: LinkKey(spec, family=each.name) for key, spec in each.metadata["specs"].items()}
        elif get_origin(hint) is tuple:
            keys[each.name] = LinkKey(Spec(each.default, "", "", get_args(hint)[0]), is_tuple=True)
        else:
            keys[each.name] = LinkKey(Spec(each.default, "", "", hint))
    return keys


@dataclass(frozen=True)
class View:
    @classmethod
    def from_address(cls, address: Address) -> Self:
        """A key that the view lacks is passed over, and so is a value that does not parse."""
        view = cls()
        for name, texts in address.items():
            if texts and (key := link_keys(cls).get(name)):
                with suppress(WordlabError, ValueError, zlib.error):
                    view = view.with_key(name, key.read(texts))
        return view

    @classmethod
    def from_query(cls, query: str) -> Self:
        return cls.from_address(parse_qs(query, keep_blank_values=True))

    def address(self) -> dict[str, list[str]]:
        """All that is not at its default."""
        found = {}
        for name, key in link_keys(type(self)).items():
            is_set = name in getattr(self, key.family) if key.family else getattr(self, name) != key.spec.default
            if is_set:
                found[name] = key.write(self.get(name))
        return found

    def query(self) -> str:
        return urlencode(self.address(), doseq=True)

    def get(self, name: str, default: Any = None) -> Any:
        """The value under a link key. `default` stands in for one that has not been set."""
        if holder := link_keys(type(self))[name].family:
            return getattr(self, holder).get(name, default)
        value = getattr(self, name)
        return default if value is None else value

    def with_key(self, name: str, value: Any) -> Self:
        key = link_keys(type(self))[name]
        if key.family:
            return replace(self, **{key.family: {**getattr(self, key.family), name: key.spec.parse(name, value)}})
        return replace(self, **{name: tuple(value) if key.is_tuple else value})

    def without(self, *names: str) -> Self:
        """With these link keys back at their defaults."""
        return self.from_address({name: texts for name, texts in self.address().items() if name not in names})

    def taking(self, values: Mapping[str, Any]) -> Self:
        """With those of the values for which it has a field."""
        return replace(self, **{name: value for name, value in values.items() if name in vars(self)})


def _setting_specs() -> dict[str, Spec]:
    specs = {
        **CorpusOptions.specs(),
        "dim": Model.specs()["dim"],
        "effort": Spec("", phrase("Effort"), "", str, choices=PRESETS),
    }
    for model in MODELS:
        specs[f"{model.name}.recipe"] = Spec("", phrase("Recipe"), "", str, choices=("tuned", "published"))
        specs |= {f"{model.name}.{name}": spec for name, spec in model.specs().items()}
    return specs


@dataclass(frozen=True)
class SetupView(View):
    """All that chooses a training. It follows the visitor from page to page."""

    corpus: str = FIRST_CORPUS  # a catalogue name, or how the visitor brings her own text
    draft: str = ""  # the name under which the server holds that text
    text_of: str = ""  # the id of the saved run whose text it is
    glove: bool = True
    wordrank: bool = True
    more: tuple[str, ...] = ()
    settings: Mapping[str, Any] = family(_setting_specs())

    @property
    def setup(self) -> "SetupView":
        return SetupView().taking(vars(self))


@dataclass(frozen=True)
class VectorsView(SetupView):
    """The vectors on show. These fields follow the visitor too, and all others belong to one page."""

    run: tuple[str, ...] | None = None
    recipe: tuple[str, ...] = ()  # how to train each of those runs again
    seeded: tuple[str, ...] = ()  # for each training that is shown over several seeds: its key, and those seeds
    vectors: str = "sum"
    word: str = ""


@dataclass(frozen=True)
class CameraView(View):
    """For a page with maps of words."""

    zoom: tuple[int, ...] = ()  # each map's left, right, bottom and top, in ten-thousandths of all its points' extent
    epoch: int | None = None  # None is the latest
