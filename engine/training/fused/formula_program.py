"""From a typed formula's tree to the instructions that compute its slopes, by the chain rule, as autograd would."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ...models.formula_parser import Node
from .formula_slopes import CONSTANT, PAIRS, RIVALS, TABLE, Op
from .step import TOTALS

LN2 = math.log(2)
Instruction = tuple[Op, int, float, float]


@dataclass(frozen=True, eq=False)
class Operand:
    """A value that the kernel will compute. Arithmetic on terms only notes what is to be done."""

    op: Op
    shape: int
    inputs: tuple["Operand", ...] = ()
    number: float = 0.0  # for NUMBER and TOTAL

    def __add__(self, other: "Operand") -> "Operand":
        return _apply(Op.ADD, self, other)

    def __sub__(self, other: "Operand") -> "Operand":
        return _apply(Op.SUBTRACT, self, other)

    def __mul__(self, other: "Operand") -> "Operand":
        return _apply(Op.MULTIPLY, self, other)

    def __truediv__(self, other: "Operand") -> "Operand":
        return _apply(Op.DIVIDE, self, other)

    def __neg__(self) -> "Operand":
        return _apply(Op.NEGATE, self)

    def __pow__(self, other: "Operand") -> "Operand":
        if other.op == Op.NUMBER and other.number in (1, 2):  # the usual powers, which need no logarithm
            return self if other.number == 1 else self * self
        return _apply(Op.POWER, self, other)


def _number(value: float) -> Operand:
    return Operand(Op.NUMBER, CONSTANT, number=value)


_ONE = _number(1)
_IMPORTANCE = Operand(Op.IMPORTANCE, TABLE)
_VARIABLES = {
    "s": Operand(Op.SCORE, PAIRS),
    "r": Operand(Op.RIVAL, RIVALS),
    "x": Operand(Op.COUNT, PAIRS),
    "xi": Operand(Op.TOTAL, PAIRS, number=0),
    "xj": Operand(Op.TOTAL, PAIRS, number=1),
    "n": Operand(Op.TOTAL, PAIRS, number=2),
}


def _apply(op: Op, *inputs: Operand) -> Operand:
    shape = inputs[0].shape | inputs[-1].shape
    return Operand(op, shape, tuple(_repeated(each, shape) for each in inputs))


def _repeated(term: Operand, shape: int) -> Operand:
    """Broadcast to a shape that holds its own. A constant already fills the lanes of the pairs."""
    if shape in (term.shape, PAIRS):
        return term
    op = {CONSTANT: Op.REPEAT_CONSTANT, PAIRS: Op.REPEAT_PAIRS, RIVALS: Op.REPEAT_RIVALS}[term.shape]
    return Operand(op, shape, (term,))


def _summed(term: Operand, shape: int) -> Operand:
    """A table summed down to the pairs or to the rivals. This takes a slope back through `_repeated`."""
    if term.shape != TABLE or shape == TABLE:
        return term
    return Operand(Op.SUM_OVER_RIVALS if shape == PAIRS else Op.SUM_OVER_PAIRS, shape, (term,))


def _if_positive(term: Operand, test: Operand) -> Operand:
    return _apply(Op.IF_POSITIVE, term, test)


def _unless_positive(term: Operand, test: Operand) -> Operand:
    return _apply(Op.UNLESS_POSITIVE, term, test)


def _exp(a: Operand) -> Operand:
    return _apply(Op.EXP2, a * _number(1 / LN2))


def _log(a: Operand) -> Operand:
    return _apply(Op.LOG2, a) * _number(LN2)


def _abs(a: Operand) -> Operand:
    return _apply(Op.MAX, a, -a)


def _sigmoid(a: Operand) -> Operand:
    return _ONE / (_ONE + _exp(-a))


def _softplus(a: Operand) -> Operand:
    small = _exp(-_abs(a))
    rounded = _ONE + small
    lost = small - (rounded - _ONE)  # in rounding that sum
    return _if_positive(a, a) + _log(rounded) + lost


def _power_slopes(g: Operand, y: Operand, a: Operand, b: Operand) -> list[Operand]:
    lower = _number(b.number - 1) if b.op == Op.NUMBER else b - _ONE
    return [g * b * a**lower, _if_positive(g * y * _log(a), a)]


# Each operation's value y, from its arguments a and b; and the loss's slope by each of those, from its slope g by y.
_RULES: dict[str, tuple[Callable[..., Operand], Callable[..., list[Operand]]]] = {
    "+": (lambda a, b: a + b, lambda g, y, a, b: [g, g]),
    "-": (lambda a, b: a - b, lambda g, y, a, b: [g, -g]),
    "*": (lambda a, b: a * b, lambda g, y, a, b: [g * b, g * a]),
    "/": (lambda a, b: a / b, lambda g, y, a, b: [g / b, -g * y / b]),
    "**": (lambda a, b: a**b, _power_slopes),
    "negative": (lambda a: -a, lambda g, y, a: [-g]),
    "log": (_log, lambda g, y, a: [g / a]),
    "log2": (lambda a: _apply(Op.LOG2, a), lambda g, y, a: [g / (a * _number(LN2))]),
    "exp": (_exp, lambda g, y, a: [g * y]),
    "sqrt": (lambda a: a ** _number(0.5), lambda g, y, a: [g / (y + y)]),
    "abs": (_abs, lambda g, y, a: [_if_positive(g, a) - _if_positive(g, -a)]),
    "relu": (lambda a: _if_positive(a, a), lambda g, y, a: [_if_positive(g, a)]),
    "softplus": (_softplus, lambda g, y, a: [g * _sigmoid(a)]),
    "sigmoid": (_sigmoid, lambda g, y, a: [g * y * (_ONE - y)]),
    "max": (
        lambda a, b: _apply(Op.MAX, a, b),
        lambda g, y, a, b: [_if_positive(g, a - b), _unless_positive(g, a - b)],
    ),
    "min": (
        lambda a, b: -_apply(Op.MAX, -a, -b),
        lambda g, y, a, b: [_unless_positive(g, a - b), _if_positive(g, a - b)],
    ),
    "rivals": (lambda a: _summed(_IMPORTANCE * a, PAIRS), lambda g, y, a: [g * _IMPORTANCE]),
}


def _value(node: Node) -> Operand:
    if node.name == "number":
        return _number(node.value)
    if node.name in _VARIABLES:
        return _VARIABLES[node.name]
    value_of, _ = _RULES[node.name]
    return value_of(*map(_value, node.arguments))


def _outputs(node: Node, slope: Operand) -> Iterator[Operand]:
    """What each s and r under this node adds to its score's slope, given the loss's slope by the node."""
    if node.name == "s":
        yield Operand(Op.PAIR_SLOPE, PAIRS, (slope,))
    elif node.name == "r":
        yield Operand(Op.RIVAL_SLOPE, RIVALS, (slope,))
    elif node.uses("s", "r"):
        _, slopes_of = _RULES[node.name]
        values = [_value(argument) for argument in node.arguments]
        slopes = slopes_of(slope, _value(node), *values)
        for argument, value, by_argument in zip(node.arguments, values, slopes, strict=True):
            yield from _outputs(argument, _summed(by_argument, value.shape))


def program(loss: Node) -> list[Instruction]:
    """Only what the slopes need is computed, and each such value once."""
    instructions: list[Instruction] = []
    rows: dict[Operand, int] = {}

    def instruction_for(term: Operand) -> Instruction:
        reads: list[float] = [row_of(each) for each in term.inputs] or [term.number]
        return term.op, term.shape, reads[0], reads[-1]

    def row_of(term: Operand) -> int:
        if term not in rows:
            instruction = instruction_for(term)
            if instruction not in instructions:
                instructions.append(instruction)
            rows[term] = TOTALS + instructions.index(instruction)
        return rows[term]

    for output in _outputs(loss, _ONE):
        instructions.append(instruction_for(output))
    return instructions
