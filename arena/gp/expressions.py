"""Turns the text of one expression into Python's syntax tree, for strategies and formulas alike. It is never run."""

import ast
import re
import warnings

from arena.errors import ArenaError

TOO_DEEP = "it is nested too deeply"


class ExpressionError(ArenaError):
    """`problem` is a clause for the caller's own message, and `column` a place in `one_line(text)`, counted from 0."""

    def __init__(self, problem: str, column: int = 0) -> None:
        super().__init__(problem)
        self.problem, self.column = problem, column


def one_line(text: str) -> str:
    # Comments go first: once the lines are joined, one would hide all the lines after it.
    return " ".join(re.sub("#.*", "", text).split())


def syntax_tree(text: str, max_characters: int) -> ast.expr:
    """The text may run over several lines, and each may end in a comment."""
    line = one_line(text)
    if len(line) > max_characters:
        raise ExpressionError(f"it is longer than the limit of {max_characters:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(line, mode="eval").body
    except (RecursionError, MemoryError):
        raise ExpressionError(TOO_DEEP) from None
    except SyntaxError as error:
        problem = TOO_DEEP if "too many nested" in error.msg else error.msg
        raise ExpressionError(problem, (error.offset or 1) - 1) from None
    except ValueError as error:  # a character that no source code can hold
        raise ExpressionError(str(error)) from None
