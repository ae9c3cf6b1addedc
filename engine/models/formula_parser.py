"""Reading a typed formula. Python's parser gives its shape, and it is never evaluated as Python: the result is a tree
of the few operations below, which is all that a formula can do."""

import ast
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NoReturn

from ..errors import WordlabError, did_you_mean
from ..phrases import phrase, sentences, with_commas

LONGEST = 300  # characters
DEEPEST = 20  # operations inside one another
MOST_OVER_RIVALS = 30  # numbers, names and operations inside rivals(…), each of which costs a table of pairs × rivals
COUNTS = ("x", "xi", "xj", "n")
FUNCTIONS = {"log": 1, "log2": 1, "exp": 1, "sqrt": 1, "abs": 1, "relu": 1, "softplus": 1, "sigmoid": 1}
FUNCTIONS |= {"min": 2, "max": 2, "rivals": 1}  # by the number of their arguments

_OPERATORS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
_NAMES = ("s", "r", *COUNTS, *FUNCTIONS)
_TOKEN = re.compile(r"(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)|(?P<name>[^\W\d]\w*)|\*\*|\S", re.ASCII)
_AS_PASTED = str.maketrans("−–×·÷（），", "--**/(),")


class FormulaError(WordlabError):
    """A mistake in text[start:end] of the setting `setting`."""

    def __init__(self, setting: str, text: str, start: int, end: int, problem: str) -> None:
        self.setting = setting
        self.text = text
        self.problem = problem
        self.start = start
        self.end = max(end, start + 1)
        self.told = phrase("In the weight: {problem}", problem=problem)
        if setting == "loss":
            self.told = phrase("In the loss: {problem}", problem=problem)
        super().__init__(phrase("{problem}\n{pointer}", problem=self.told, pointer=self.pointer))

    @property
    def pointer(self) -> str:
        """Two lines for a fixed-width font: the formula, and a mark under the mistake."""
        return f"{self.text}\n{' ' * self.start}{'^' * (self.end - self.start)}"


@dataclass(frozen=True)
class Node:
    name: str  # "number", "negative", an operator, a function or a variable
    arguments: tuple["Node", ...] = ()
    value: float = 0.0  # of a number

    def walk(self) -> Iterator["Node"]:
        yield self
        for argument in self.arguments:
            yield from argument.walk()

    def uses(self, *names: str) -> bool:
        return any(node.name in names for node in self.walk())


def tidy(typed: str) -> str:
    """On one line, with the signs that a document or a Chinese keyboard gives replaced by plain ones."""
    return " ".join(typed.translate(_AS_PASTED).split())


def parse(setting: str, typed: str) -> Node:
    """`setting` is "loss" or "weight". Only a loss may depend on scores, and it must."""
    return _Parser(setting, tidy(typed)).parse()


@dataclass(frozen=True)
class _Parser:
    setting: str
    text: str

    def parse(self) -> Node:
        if not self.text:
            self.refuse(0, 0, phrase("There is nothing here. Type a formula, such as (s - log(x))**2 or sqrt(x)."))
        if len(self.text) > LONGEST:
            problem = phrase(
                "This has {length:,} characters, and the limit is {limit}. Shorten it.",
                length=len(self.text),
                limit=LONGEST,
            )
            raise FormulaError(self.setting, f"{self.text[:40]}…", 40, 41, problem)
        self.check_tokens()
        try:
            tree = self.convert(ast.parse(self.text, mode="eval").body, 0, False)
        except SyntaxError as error:
            at = max(0, (error.offset or 0) - 1)
            self.refuse(at, at, phrase("This cannot be read from here on. Check the numbers, commas and brackets."))
        if self.setting == "loss" and not tree.uses("s", "r"):
            self.refuse(
                0, len(self.text), phrase("This does not depend on the score s, so nothing would be learned. Use s.")
            )
        if sum(len(list(node.walk())) for node in tree.walk() if node.name == "rivals") > MOST_OVER_RIVALS:
            self.refuse(0, len(self.text), phrase("There is too much inside rivals(…) to train quickly. Simplify it."))
        return tree

    def check_tokens(self) -> None:
        """Python's own messages would speak of Python, so the common slips are found here."""
        opened = []
        wants_value = True
        last = ""
        for token in _TOKEN.finditer(self.text):
            word = token[0]
            span = token.span()
            if word == "^":
                self.refuse(*span, phrase("Write a power as **, as in x**2."))
            if word == "ln":
                self.refuse(*span, phrase("Write the natural logarithm as log."))
            if token["name"] and word not in _NAMES:
                problem = phrase("There is no {word} here.", word=word)
                names = phrase("The names are: {names}.", names=with_commas(_NAMES))
                self.refuse(*span, sentences(problem, did_you_mean(word.lower(), _NAMES) or names))
            if not token.lastgroup and word not in ("(", ")", ",", *_OPERATORS.values()):
                self.refuse(
                    *span, phrase("This sign has no meaning here. Use numbers, names, + - * / ** and round brackets.")
                )
            if last in FUNCTIONS and word != "(":
                self.refuse(*span, phrase("{name} needs brackets, as in {name}(…).", name=last))
            starts_value = bool(token.lastgroup) or (word == "(" and last not in FUNCTIONS)
            if starts_value and not wants_value:
                self.refuse(*span, phrase("An operator is missing before this. Write a product with *, as in 2*s."))
            if wants_value and not starts_value and word not in ("(", "+", "-"):
                self.refuse(*span, phrase("A number or a name is missing before this."))
            if word == "(":
                opened.append(span)
            elif word == ")" and not opened:
                self.refuse(*span, phrase("This bracket closes nothing. Remove it, or open one earlier."))
            elif word == ")":
                opened.pop()
            wants_value = not token.lastgroup and word != ")"
            last = word
        if opened:
            self.refuse(*opened[-1], phrase("This bracket is never closed. Add a )."))
        if wants_value or last in FUNCTIONS:
            self.refuse(len(self.text), len(self.text), phrase("The formula ends too soon. Finish it."))

    def convert(self, node: ast.expr, depth: int, in_rivals: bool) -> Node:
        span = node.col_offset, node.end_col_offset or 0
        if depth > DEEPEST:
            self.refuse(
                *span, phrase("This is more than {limit} operations deep. Simplify the formula.", limit=DEEPEST)
            )

        def made(name: str, *arguments: ast.expr) -> Node:
            return Node(name, tuple(self.convert(each, depth + 1, in_rivals or name == "rivals") for each in arguments))

        match node:
            case ast.Constant(value=int() | float()):
                if not math.isfinite(value := float(self.text[span[0] : span[1]])) or value > 1e30:
                    self.refuse(*span, phrase("This number is too large. Keep it under 1e30."))
                return Node("number", value=value)
            case ast.Name(id=name):
                self.check_place(name, span, in_rivals)
                return Node(name)
            case ast.UnaryOp(op=ast.USub()):
                return made("negative", node.operand)
            case ast.UnaryOp():
                return self.convert(node.operand, depth + 1, in_rivals)
            case ast.BinOp():
                return made(_OPERATORS[type(node.op)], node.left, node.right)
            case ast.Call(func=ast.Name(id=name)):
                self.check_place(name, span, in_rivals)
                if FUNCTIONS[name] == 2 and len(node.args) != 2:
                    self.refuse(*span, phrase("{name} takes two values, as in {name}(1, x).", name=name))
                if FUNCTIONS[name] == 1 and len(node.args) != 1:
                    self.refuse(*span, phrase("{name} takes one value.", name=name))
                return made(name, *node.args)
        self.refuse(
            *span, phrase("A comma belongs only in min(…) and max(…). Write a decimal with a point, as in 0.75.")
        )

    def check_place(self, name: str, span: tuple[int, int], in_rivals: bool) -> None:
        if self.setting != "loss" and name in ("s", "r", "rivals"):
            self.refuse(
                *span,
                phrase("A weight is fixed before training, so it cannot use {name}. Use x, xi, xj and n.", name=name),
            )
        if name == "r" and not in_rivals:
            self.refuse(*span, phrase("r is a rival's score, so it belongs inside rivals(…), as in rivals(exp(r))."))
        if name == "rivals" and in_rivals:
            self.refuse(*span, phrase("rivals(…) cannot be inside another. Take it out."))

    def refuse(self, start: int, end: int, problem: str) -> NoReturn:
        raise FormulaError(self.setting, self.text, start, end, problem)
