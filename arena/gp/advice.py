"""What to write in place of the Python, or other code, that a program's language lacks.

No advice quotes the program, since a league publishes the first line of an error.
"""

import ast
import re

MODULES = ("math", "np", "numpy", "random")

_IF = "Write a choice as one expression: 'a if test else b'"
_POWER = "Write x * x for a square, sqrt(x) for a root, and exp(y * log(x)) for any other power"
_NOISE = "For chance, use the sense noise, which is from -1 to 1"
_ANGLE = "Work with vectors in place of angles: dot(unit(a), unit(b)) is the cosine of the angle between two"
_PARTS = "A vector's parts are v.x and v.y"
_VECTOR = "Write a vector as vec(x, y)"

_NAMES = {
    "pi": "Write 3.14159, or give it a line above: pi = 3.14159",
    "tau": "Write 6.28319",
    "e": "Write exp(1)",
    "inf": "Write a large number, such as 1e9",
    "true": "Write 1",
    "false": "Write 0",
    "random": _NOISE,
}
_FUNCTIONS = {
    "pow": _POWER,
    "tan": "Write sin(x) / cos(x)",
    "ln": "Write log(x)",
    "fabs": "Write abs(x)",
    "sign": "Write 1 if x > 0 else -1",
    **dict.fromkeys(("clip", "clamp"), "Write min(max(x, low), high)"),
    **dict.fromkeys(("len", "norm", "hypot", "mag", "magnitude"), "Write length(v), or length(vec(x, y))"),
    **dict.fromkeys(("dist", "distance"), "Write length(a - b)"),
    **dict.fromkeys(("normalize", "normalise", "normalized", "normalised"), "Write unit(v)"),
    **dict.fromkeys(("atan", "atan2", "arctan2", "acos", "asin", "angle"), _ANGLE),
    **dict.fromkeys(("random", "rand", "uniform", "randint", "choice"), _NOISE),
    **dict.fromkeys(("vector", "vec2", "vector2", "array"), _VECTOR),
    "where": _IF,
}
_OPERATORS: dict[type, str] = {
    ast.Pow: f"there is no **. {_POWER}",
    ast.BitXor: f"there is no ^. {_POWER}",
    ast.FloorDiv: "there is no //. Divide with /, and begin a comment with #",
    ast.Mod: "there is no %. For something that repeats, use sin(x) or cos(x)",
    ast.BitAnd: "there is no &. Join tests with 'and'",
    ast.BitOr: "there is no |. Join tests with 'or'",
    ast.MatMult: "there is no @. Write dot(a, b)",
}
_SYNTAX = (
    (r"^if\b|\b(else|if\b[^:]*):|\belif\b|\bthen\b|\?.*:", f"{_IF}, or 'a if test else b if other_test else c'"),
    (r"^(for|while|def|import|from)\b", "A line is one expression, with no loops, imports or functions of its own"),
    (r"^return\b", "Leave out 'return'"),
    (r"&&|\|\||!(?!=)", "Join tests with 'and', 'or' and 'not'"),
    (r"=>|=<|<>", "The comparisons are <, <=, >, >=, == and !="),
    (r"(?<![<>=!])=(?!=)", "Compare with ==. To name a value, give it a line of its own"),
    (r";", "Leave out the semicolon"),
    (r"^(?!.*\belse\b).*\bif\b", "Every 'if' needs an 'else': 'a if test else b'"),
    (r"(?<![\w.])[\d.]++(?!e[-+]?\d) ?(?!(if|else|and|or)\b)[A-Za-z(]", "Multiply with *, as in 2 * x"),
    (r"[−–×·÷]", "Type the signs again as - * /"),
    (r"^$", "Put an expression between the quotes"),
)


def for_syntax(line: str) -> str:
    """For a line that is no expression at all. Like the others, it gives "" if it knows no advice."""
    return next((advice for pattern, advice in _SYNTAX if re.search(pattern, line[:1000])), "")


def for_name(name: str) -> str:
    return _NAMES.get(name.lower(), "")


def for_function(name: str) -> str:
    return _FUNCTIONS.get(name.lower(), "")


def for_node(node: ast.expr, functions: list[str]) -> str:
    """The problem and its fix, for Python that the language does not have."""
    match node:
        case ast.BinOp(_, operator, _):
            return _OPERATORS.get(type(operator), "")
        case ast.Call(ast.Attribute(owner, name)):
            fix = f"Write {name}(...)" if name in functions else for_function(name)
            what = "modules" if is_module(owner) else "methods"
            return f"there are no {what}. {fix or 'The functions are ' + ', '.join(dict.fromkeys(functions))}"
        case ast.Call(ast.Name(), _, [_, *_]):
            return "a function takes its arguments in order, without their names"
        case ast.Attribute(owner, name) if is_module(owner):
            return f"there are no modules. {for_name(name) or 'Write the number itself'}"
        case ast.Attribute(_, name) if name in functions:
            return f"{name} is a function. Write {name}(v)"
        case ast.Subscript():
            return f"there is no indexing. {_PARTS}"
        case ast.List():
            return f"there are no lists. {_VECTOR}"
        case ast.Constant(str()):
            return "there is text in quotes inside the expression. Keep only the quotes around the whole of it"
    return ""


def is_module(node: ast.expr) -> bool:
    while isinstance(node, ast.Attribute):
        node = node.value
    return isinstance(node, ast.Name) and node.id in MODULES
