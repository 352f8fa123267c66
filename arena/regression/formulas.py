"""Works out a formula's text on columns of numbers, in double precision. The text is read, and never executed."""

import ast
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from arena.errors import ArenaError
from arena.gp.expressions import ExpressionError, syntax_tree

MAX_CHARACTERS = 100_000

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
}
CALLS: dict[str, Any] = {name: getattr(np, name) for name in ("abs", "sqrt", "log", "exp", "sin", "cos", "tanh")}
CALLS |= {"min": np.minimum, "max": np.maximum}


def _tree(text: str) -> ast.expr:
    try:
        return syntax_tree(text, MAX_CHARACTERS)
    except ExpressionError as error:
        raise ArenaError(f"{text!r:.60} is not a formula: {error.problem}.") from None


def names_in(text: str) -> set[str]:
    return {node.id for node in ast.walk(_tree(text)) if isinstance(node, ast.Name)} - CALLS.keys()


def size_of(text: str) -> int:
    """Its names, numbers, functions and operators."""
    return sum(isinstance(node, ast.Name | ast.Constant | ast.BinOp | ast.IfExp) for node in ast.walk(_tree(text)))


def work_out(text: str, values: Mapping[str, np.ndarray]) -> np.ndarray:
    """NaN wherever Python would raise an error, as on dividing by zero."""

    def defined(result: np.ndarray) -> np.ndarray:
        return np.where(np.isinf(result), np.nan, result)

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Constant(int() | float() as number):
                return np.float64(number)
            case ast.Name(name) if name in values:
                return values[name]
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                result = _OPERATORS[type(operator)](value(left), value(right))
                return defined(result) if isinstance(operator, ast.Div | ast.Pow) else result
            case ast.Call(ast.Name(name), arguments, []) if name in CALLS and len(arguments) == CALLS[name].nin:
                return defined(CALLS[name](*map(value, arguments)))
            case ast.IfExp(ast.Compare(left, [ast.Gt()], [right]), then, otherwise):
                lead = value(left) - value(right)
                return np.where(np.isnan(lead), np.nan, np.where(lead > 0, value(then), value(otherwise)))
        raise ArenaError(f"A formula cannot hold {ast.unparse(node)!r:.60}.")

    try:
        with np.errstate(all="ignore"):
            return value(_tree(text))
    except (RecursionError, OverflowError):
        raise ArenaError(f"{text!r:.60} is nested too deeply, or holds too large a number.") from None


def number_text(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


def sum_text(parts: list[tuple[float, str]]) -> str:
    """Multiples of products, added up. An empty product is 1."""
    text = ""
    for factor, product in parts:
        if factor == 0:
            continue
        size = number_text(abs(factor))
        if not product or product.startswith("1 / "):
            product = size + product[1:]
        elif size != "1":
            product = f"{size} * {product}"
        text += f" {'-' if factor < 0 else '+'} {product}" if text else "-" * (factor < 0) + product
    return text or "0"
