"""What a loaded function says, apart from its comments and layout.

Source reads the same in every version of Python, and bytecode does not. But a file may have been edited since it was
imported, so source is believed only if it compiles to the very code that is loaded.
"""

import ast
import dis
import linecache
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from types import CodeType

_Function = ast.FunctionDef | ast.Lambda
_definitions: dict[CodeType, _Function] = {}


def read_source(filename: str) -> None:
    """Keep the definitions in a file or a notebook's cell, as they are now."""
    linecache.checkcache(filename)
    with suppress(SyntaxError, ValueError):  # it is half-way through an edit
        _read("".join(linecache.getlines(filename)))


@cache
def _read(text: str) -> None:
    tree = ast.parse(text)
    by_line: dict[int, list[_Function]] = {}
    for node in ast.walk(tree):
        if isinstance(node, _Function):
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
            by_line.setdefault(first, []).append(node)
    # A file is compiled whole and a cell statement by statement, which gives slightly different bytecode.
    for module in [tree, *(ast.Module([statement], []) for statement in tree.body)]:
        for code in with_inner_code(compile(module, "", "exec", dont_inherit=True)):
            found = [node for node in by_line.get(code.co_firstlineno, []) if _name(node) == code.co_name]
            if len(found) == 1:
                _definitions[code] = found[0]


def _name(node: _Function) -> str:
    return getattr(node, "name", "<lambda>")


def with_inner_code(code: CodeType) -> Iterator[CodeType]:
    """This code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from with_inner_code(constant)


@cache
def statements(code: CodeType) -> str:
    """A function's parameters and body. Its bytecode stands in if it has no source, as at a prompt."""
    if code not in _definitions:
        read_source(code.co_filename)
    if node := _definitions.get(code):
        parameters = [each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)]
        return f"{parameters} {_spell(node.body)}"
    return " ".join(_instruction(step) for each in with_inner_code(code) for step in dis.get_instructions(each))


def _spell(node: object) -> str:
    """As `ast.dump`, less docstrings, annotations and the empty fields that differ between versions of Python."""
    if isinstance(node, list):
        return f"[{', '.join(_spell(each) for each in node if not _says_nothing(each))}]"
    if not isinstance(node, ast.AST):
        return repr(node)
    parts = [
        f"{name}={_spell(value)}"
        for name, value in ast.iter_fields(node)
        if name not in ("annotation", "returns") and value not in (None, [])
    ]
    return f"{type(node).__name__}({', '.join(parts)})"


def _says_nothing(node: object) -> bool:
    """A docstring, or any other statement that is only a constant."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _instruction(step: dis.Instruction) -> str:
    if isinstance(step.argval, CodeType):
        return step.opname
    if isinstance(step.argval, frozenset):
        return f"{step.opname} {sorted(map(repr, step.argval))}"
    return f"{step.opname} {step.argval!r}"
