"""What is done with a parsed formula: computing it in torch or NumPy, and typesetting it."""

import operator
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np
from scipy.special import expit

from ..arrays import Tensor
from .formula_parser import Node

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "**": operator.pow}
_NUMPY_OPERATIONS: dict[str, Callable[..., Any]] = {
    **_ARITHMETIC,
    **{name: getattr(np, name) for name in ("log", "log2", "exp", "sqrt", "abs", "negative")},
    "relu": lambda a: np.maximum(a, 0),
    "softplus": lambda a: np.maximum(a, 0) + np.log1p(np.exp(-np.abs(a))),
    "sigmoid": expit,
    "min": np.minimum,
    "max": np.maximum,
}


@cache
def _torch_operations() -> dict[str, Callable[..., Tensor]]:
    import torch  # takes seconds, and a formula needs it only for autograd

    plain = {
        name: getattr(torch, name) for name in ("log", "log2", "exp", "sqrt", "abs", "relu", "sigmoid", "negative")
    }
    others = {"softplus": torch.nn.functional.softplus, "min": torch.minimum, "max": torch.maximum}
    return {**_ARITHMETIC, **plain, **others}


def evaluate(node: Node, values: Mapping[str, Any]) -> Any:
    """`values` holds each variable that the formula uses, in shapes that broadcast to the pairs'. For rivals(…), "r"
    and "importance" have one more axis, along the rivals. They are all tensors, or all NumPy's arrays."""
    x = values["x"]
    is_numpy = isinstance(x, np.ndarray)
    if node.name == "number":
        return x.dtype.type(node.value) if is_numpy else x.new_full((), node.value)
    if not node.arguments:
        return values[node.name]
    if node.name == "rivals":
        inside = {name: value if name in ("r", "importance") else value[..., None] for name, value in values.items()}
        return (values["importance"] * evaluate(node.arguments[0], inside)).sum(-1)
    if node.name == "**" and node.arguments[1].name == "number":  # a plain power has the faster kernels
        return evaluate(node.arguments[0], values) ** node.arguments[1].value
    operations = _NUMPY_OPERATIONS if is_numpy else _torch_operations()
    return operations[node.name](*(evaluate(argument, values) for argument in node.arguments))


_SYMBOLS = {"s": "s_{ij}", "r": "s_{ik}", "x": "X_{ij}", "xi": "X_{i}", "xj": "X_{j}", "n": r"\Sigma X"}
_FORMS = {
    "/": r"\frac{{{}}}{{{}}}",
    "log": r"\log\left({}\right)",
    "log2": r"\log_2\left({}\right)",
    "exp": r"\exp\left({}\right)",
    "sqrt": r"\sqrt{{{}}}",
    "abs": r"\left|{}\right|",
    "relu": r"\max\left(0,\,{}\right)",
    "softplus": r"\operatorname{{softplus}}\left({}\right)",
    "sigmoid": r"\sigma\left({}\right)",
    "min": r"\min\left({},\,{}\right)",
    "max": r"\max\left({},\,{}\right)",
}
_SUMS = ("+", "-", "negative")  # need brackets as a factor


def latex(node: Node) -> str:
    """Built from the tree alone, so nothing that was typed reaches the page."""
    if node.name == "number":
        digits, _, exponent = f"{node.value:.10g}".partition("e")
        return rf"({digits}\times10^{{{int(exponent)}}})" if exponent else digits
    if not node.arguments:
        return _SYMBOLS[node.name]
    if node.name in _FORMS:
        return _FORMS[node.name].format(*map(latex, node.arguments))
    first, last = node.arguments[0], node.arguments[-1]
    if node.name == "rivals":
        return rf"\sum_{{k\ne j}}{_bracketed(first, _SUMS)}"
    if node.name == "negative":
        return f"-{_bracketed(first, _SUMS)}"
    if node.name == "+":
        return f"{latex(first)}+{_bracketed(last, ('negative',))}"
    if node.name == "-":
        return f"{latex(first)}-{_bracketed(last, _SUMS)}"
    if node.name == "*":
        return rf"{factor(first)}\cdot {_bracketed(last, _SUMS)}"
    is_plain = not first.arguments and first.name != "n"
    return f"{{{latex(first)}}}^{{{latex(last)}}}" if is_plain else rf"\left({latex(first)}\right)^{{{latex(last)}}}"


def factor(node: Node) -> str:
    """As a part of a product, which a sum must not seem to run on into."""
    ends_in_sum = node.name == "rivals" or (node.name == "*" and node.arguments[-1].name == "rivals")
    return rf"\left({latex(node)}\right)" if ends_in_sum else _bracketed(node, _SUMS)


def _bracketed(node: Node, names: tuple[str, ...]) -> str:
    return rf"\left({latex(node)}\right)" if node.name in names else latex(node)
