"""A digest of a model's mathematics, so that results of different code are never taken for one another."""

import ast
import hashlib
import inspect
import textwrap
from functools import cache
from types import CodeType, FunctionType

from .base import Model

_FOR_SHOW = ("latex", "sketch", "counts_from_scores", "predicts_counts")  # they take no part in training


def code_digest(model: Model) -> str:
    """Changes when any method that training calls does, and not with comments or layout."""
    methods = inspect.getmembers_static(type(model), lambda member: isinstance(member, FunctionType))
    parts = [
        f"{name} {_statements(method.__code__)}"
        for name, method in methods
        if not name.startswith("__") and name not in _FOR_SHOW
    ]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


@cache
def _statements(code: CodeType) -> str:
    try:
        return ast.unparse(ast.parse(textwrap.dedent(inspect.getsource(code))))
    except (OSError, SyntaxError):  # typed at a prompt
        return f"{code.co_code.hex()} {code.co_consts} {code.co_names}"
