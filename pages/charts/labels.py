"""Choosing which points to label, so that no two labels overlap."""

from collections.abc import Iterable, Sequence

import numpy as np

from wordlab.engine.arrays import Array

from .look import LONGEST_LABEL, text_width

NARROWEST = 310  # pixels of plot on a phone. Labels that are clear there are clear on any wider screen.
_LETTER = 8.2
_LINE = 20  # pixels, at 14-point type
_SPOTS = {
    "top center": (-0.5, 0.15),
    "bottom center": (-0.5, -1.15),
    "middle right": (0.05, -0.5),
    "middle left": (-1.05, -0.5),
    "top right": (0.05, 0.15),
    "bottom left": (-1.05, -1.15),
    "top left": (-1.05, 0.15),
    "bottom right": (0.05, -1.15),
}


def padded_range(values: Array, share: float = 0.1) -> list[float]:
    room = share * (float(np.ptp(values)) or 1)
    return [float(values.min()) - room, float(values.max()) + room]


def _width(word: str) -> float:
    return 6 + _LETTER * min(text_width(word), LONGEST_LABEL)


def place_labels(
    words: Sequence[str],
    points: Array,
    ranges: Sequence[Sequence[float]],
    height: int,
    order: Iterable[int],
    insist: int = 0,
    most: int = 60,
) -> dict[int, str]:
    """plotly's text position for each point that gets a label, tried in `order`. The first `insist` may also go
    below or beside their point."""
    low, high = np.array(ranges).T
    pixels = ((points - low) / (high - low) * (NARROWEST, height)).tolist()
    boxes: list[tuple[float, ...]] = []
    placed: dict[int, str] = {}
    for turn, at in enumerate(dict.fromkeys(order)):
        if len(placed) >= most or turn > 400:
            break
        width = _width(words[at])
        for spot, (across, up) in list(_SPOTS.items())[: None if turn < insist else 1]:
            x = pixels[at][0] + across * width
            y = pixels[at][1] + up * _LINE
            inside = x >= 0 and x + width <= NARROWEST and y >= 0 and y + _LINE <= height
            if inside and not any(a < x + width and c > x and b < y + _LINE and d > y for a, b, c, d in boxes):
                # A label beside its point shifts against the others on a wider screen, so it claims both sides.
                side = width * (not spot.endswith("center"))
                boxes.append((x - side / 2, y, x + width + side / 2, y + _LINE))
                placed[at] = spot
                break
    return placed
