"""Each setting is declared once. Validation, flags, widgets and sweeps all read that declaration."""

import math
from abc import ABCMeta
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields, replace
from typing import Any, Self

from .errors import WordlabError
from .phrases import phrase, with_commas

_TRUTH = {"true": True, "on": True, "yes": True, "1": True, "false": False, "off": False, "no": False, "0": False}


@dataclass(frozen=True)
class Spec:
    """What a setting means and may hold. A default of None reads as "auto": the engine picks the value."""

    default: Any
    label: str
    help: str
    kind: type
    symbol: str = ""
    low: float = -math.inf
    high: float = math.inf
    choices: tuple[str, ...] = ()
    rare: bool = False  # folded away in the app
    when: tuple[str, str] | None = None  # matters only when that other setting has that value
    search: tuple[Any, ...] = ()  # for a sweep: a sensible low and high, or the choices to try
    stops: tuple[Any, ...] = ()  # where its slider snaps; a setting that has any is on the workbench's first screen
    has_auto: bool = False  # it was declared with None, though a subclass may have given it another default

    def parse(self, name: str, value: Any) -> Any:
        """The value in its proper type, whether it arrives typed or as text."""
        if self.has_auto and value in (None, "auto"):
            return None
        if self.kind is bool:
            if str(value).lower() not in _TRUTH:
                raise WordlabError("{name} must be on or off, not {value!r}.", name=name, value=value)
            return _TRUTH[str(value).lower()]
        if self.kind is str:
            if self.choices and value not in self.choices:
                raise WordlabError(
                    "{name} must be one of {choices}, not {value!r}.",
                    name=name,
                    choices=with_commas(self.choices),
                    value=value,
                )
            return ",".join(sorted(value)) if isinstance(value, list | tuple | set | frozenset) else str(value)
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not self.low <= number <= self.high or (self.kind is int and not number.is_integer()):
            if self.kind is int:
                raise WordlabError(
                    "{name} must be a whole number from {span}, not {value}.", name=name, span=self.span, value=value
                )
            raise WordlabError(
                "{name} must be a number from {span}, not {value}.", name=name, span=self.span, value=value
            )
        return self.kind(number)

    @property
    def short_label(self) -> str:
        return phrase("{label} {symbol}", label=self.label, symbol=self.symbol) if self.symbol else self.label

    @property
    def span(self) -> str:
        return phrase("{low:,.12g} to {high:,.12g}", low=self.low, high=self.high)

    @property
    def is_number(self) -> bool:
        return self.kind in (int, float)

    @property
    def allowed(self) -> str:
        if self.is_number:
            return self.span
        if self.kind is bool:
            return "on, off"
        return ", ".join(self.choices) or "text"


def setting(default: Any, label: str, help: str, **details: Any) -> Any:
    """A dataclass field that carries its Spec."""
    details.setdefault("kind", str if "choices" in details else type(default))
    details["has_auto"] = default is None
    return field(default=default, metadata={"spec": Spec(default, phrase(label), phrase(help), **details)})


def spelled(value: Any, digits: int = 15) -> str:
    """A setting's value as a user would type it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        rounded = float(f"{value:.{digits}g}")
        return f"{rounded:.15g}"
    return "auto" if value is None else str(value)


class _DefaultsAsWritten(ABCMeta):
    """A dataclass overlooks `x_max = 100` in a subclass, unless it has both an annotation and the decorator."""

    def __call__(cls, *arguments: Any, **values: Any) -> Any:
        return super().__call__(*arguments, **{**_new_defaults(cls), **values})


def _new_defaults(cls: Any) -> dict[str, Any]:
    declared = {each.name: each.default for each in fields(cls) if each.init and each.default is not MISSING}
    return {name: getattr(cls, name) for name, default in declared.items() if getattr(cls, name) is not default}


@dataclass(frozen=True, kw_only=True)
class Settings(metaclass=_DefaultsAsWritten):
    """A frozen record of settings that is valid from the moment it exists."""

    def __post_init__(self) -> None:
        for name, spec in self.specs().items():
            object.__setattr__(self, name, spec.parse(name, getattr(self, name)))

    @classmethod
    def specs(cls) -> dict[str, Spec]:
        """A subclass gives a setting another default by assigning to it, and fixes it by declaring a plain field."""
        specs = {each.name: each.metadata["spec"] for each in fields(cls) if each.metadata}
        for name, value in _new_defaults(cls).items():
            if name in specs:
                specs[name] = replace(specs[name], default=specs[name].parse(name, value))
        return specs

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        return cls(**cls._known(values))

    def with_values(self, values: Mapping[str, Any]) -> Self:
        return replace(self, **self._known(values))

    @classmethod
    def _known(cls, values: Mapping[str, Any]) -> Mapping[str, Any]:
        specs = cls.specs()
        for name in values:
            if name not in specs:
                raise WordlabError(
                    "There is no setting {name!r} here. Choose from: {names}.", name=name, names=with_commas(specs)
                )
        return values

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.specs()}

    def changes(self) -> dict[str, Any]:
        """The values that are not the defaults."""
        return {name: getattr(self, name) for name, spec in self.specs().items() if getattr(self, name) != spec.default}
