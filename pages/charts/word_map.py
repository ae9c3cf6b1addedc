"""What a map of words shows, whether the page's own component or plotly draws it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from plotly.colors import sample_colorscale

from engine.arrays import Array

from .look import RAMP

# Each cluster has a shape as well as a colour. The shapes' names are plotly's.
CLUSTER_MARKS = (
    ("#1f8ad1", "circle"),
    ("#e06a10", "triangle-up"),
    ("#009e73", "square"),
    ("#d65fa6", "diamond"),
    ("#d9a400", "cross"),
    ("#8c7ae6", "triangle-down"),
    ("#2fb7cf", "x"),
    ("#e0434b", "circle-open"),
    ("#7fae1f", "star"),
    ("#a07c50", "square-open"),
)


@dataclass(frozen=True, eq=False)
class Panel:
    """One model's map."""

    title: str
    colour: str
    words: Sequence[str]  # the earlier a word comes, the sooner it gets a label
    points: Array  # (words, 2)
    found: Sequence[str] = ()  # a word, and then its neighbours; any that `words` lacks are passed over
    note: str = ""  # a line under the map
    arrows: Sequence[tuple[str, str]] = ()
    frames: Mapping[int, Array] = field(default_factory=dict)  # the points at each epoch, to play
    has_origin: bool = False  # the points are the vectors themselves, so the axes are drawn, at one scale


def marks(count: int, is_ramp: bool) -> list[tuple[str, str]]:
    """A colour and a shape for each group of words. A ramp is for groups that have an order."""
    chosen = [CLUSTER_MARKS[at % len(CLUSTER_MARKS)] for at in range(count)]
    if not is_ramp:
        return chosen
    colours = sample_colorscale([list(stop) for stop in RAMP.items()], np.linspace(0, 1, count).tolist())
    return [(colour, shape) for colour, (_, shape) in zip(colours, chosen, strict=True)]
