"""Follows which lanes of a 32-bit whole number no longer hold the number that Python would have.

Each whole number carries `bounds`, known while tracing. Where they do not rule out an overflow, the result also gets a
`Doubt`, which passes to all that is computed from it. A mask can clear it again, and `where` drops that of the branch
not taken, so bit tricks cost nothing and raise no alarm. A number without bounds, such as a random key or the state of
a built-in game, is not followed.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from arena.lanes.probe import CodeLine, authors_line

Lanes = Any
"""A `Value`. That module imports this one."""
Bounds = tuple[int, int]

LOWEST, HIGHEST = INT32 = (-(2**31), 2**31 - 1)

EXACT, UNSIGNED, WRAPPED = range(3)
"""Levels of doubt: Python's number is the lane's; is the lane's read without a sign; has the lane's 32 low bits."""
WRONG = WRAPPED + 32
"""Each level above WRAPPED has one right bit fewer, and this one has none."""

_LEVEL = 2**20
_lines: list[CodeLine | None] = [None]


class Doubt(NamedTuple):
    code: Lanes
    """In each lane, 0 or `level * _LEVEL` plus the index in `_lines` of the line where it arose."""
    ceiling: int
    """The highest level that any lane can have."""
    floor: int
    """The lowest level that a lane in doubt can have."""

    @property
    def level(self) -> Lanes:
        return self.code >> 20


def line_of(code: int) -> CodeLine | None:
    return _lines[code % _LEVEL]


def code_here(level: int) -> int:
    if (line := authors_line()) not in _lines:
        _lines.append(line)
    return level * _LEVEL + _lines.index(line)


def larger(a: Lanes, b: Lanes) -> Lanes:
    return (a > b).choose(a, b)


def worst(*doubts: Doubt | None) -> Doubt | None:
    if len(given := list({id(doubt): doubt for doubt in doubts if doubt}.values())) < 2:
        return given[0] if given else None
    codes, ceilings, floors = zip(*given)
    return Doubt(reduce(larger, codes), max(ceilings), min(floors))


def raised(doubt: Doubt | None, level: int = WRONG) -> Doubt | None:
    """With every lane that is in doubt at `level` or above."""
    if doubt is None or doubt.floor >= level:
        return doubt
    code = larger(doubt.code, doubt.code & (_LEVEL - 1) | level * _LEVEL)
    return Doubt((doubt.code != 0).choose(code, 0), max(doubt.ceiling, level), level)


def cleared(doubt: Doubt | None, sure: Lanes) -> Doubt | None:
    return doubt and doubt._replace(code=sure.choose(0, doubt.code))


def chosen(test: Lanes, a: Doubt | None, b: Doubt | None) -> Doubt | None:
    """The doubt of `where(test, ...)`, from those of its branches."""
    if not (given := [doubt for doubt in (a, b) if doubt]):
        return test.doubt
    code = test.choose(a.code if a else 0, b.code if b else 0)
    return worst(test.doubt, Doubt(code, max(d.ceiling for d in given), min(d.floor for d in given)))


def of_flags(name: str, a: Lanes, b: Lanes) -> Doubt | None:
    """One sure flag can decide an `&` or an `|`, whatever the other is."""
    doubt = worst(a.doubt, b.doubt)
    for flag in (a, b) if name != "^" else ():
        doubt = cleared(doubt, (flag.bare() == (name == "|")) & (_level(flag) == EXACT))
    return doubt


def of_bit_count(x: Lanes) -> Doubt | None:
    return x.doubt and cleared(raised(x.doubt), x.doubt.level <= UNSIGNED)


def follow(name: str, a: Lanes, b: Lanes, result: Lanes) -> Lanes:
    """Give bounds and doubt to the result of an operation on two whole numbers."""
    if a.bounds and b.bounds:
        return _RULES[name](name, a, b, result)
    return result.tracked(None, worst(*(x.doubt for x in (a, b) if x.doubt and x.doubt.floor == WRONG)))


def _arising(lanes: Lanes, level: int) -> Doubt:
    return Doubt(lanes.choose(code_here(level), 0), level, level)


def _level(x: Lanes) -> Any:
    return x.doubt.level if x.doubt else EXACT


def _is_unsigned(x: Lanes) -> Lanes:
    """Whether Python's number is from 0 to 2**32 - 1, and so is all in the lane's bits."""
    return (x.bare() >= 0) & (_level(x) == EXACT) | (_level(x) == UNSIGNED)


def _settled(doubt: Doubt | None, is_unsigned: Lanes, result: Lanes) -> Doubt | None:
    """For a result that is known to be from 0 to 2**32 - 1 in some lanes."""
    if doubt is None:
        return None
    return Doubt(is_unsigned.choose(_arising(result < 0, UNSIGNED).code, doubt.code), doubt.ceiling, UNSIGNED)


def _top_bits(count: Lanes) -> Lanes:
    return (count > 0).choose(LOWEST >> (count - 1), 0)


def _fitting(ends: list[int]) -> Bounds | None:
    return (min(ends), max(ends)) if min(ends) >= LOWEST and max(ends) <= HIGHEST else None


def _arithmetic(name: str, a: Lanes, b: Lanes, result: Lanes) -> Lanes:
    bounds = _fitting([p + q if name == "+" else p - q if name == "-" else p * q for p in a.bounds for q in b.bounds])
    if bounds and not (a.doubt or b.doubt):
        return result.tracked(bounds, None)
    x, y, doubt = a.bare(), b.bare(), raised(worst(a.doubt, b.doubt), WRAPPED)
    if bounds is None and name == "*":
        doubt = worst(doubt, _arising(abs(x * 1.0 * y - result) > 2.0**31, WRAPPED))  # a wrap is off by 2**32 or more
    elif bounds is None:
        doubt = worst(doubt, _arising((x ^ result) & (y ^ (result if name == "+" else x)) < 0, WRAPPED))
    if name != "*" and any(z.doubt and z.doubt.floor == UNSIGNED for z in (a, b)):
        no_carry = (result ^ LOWEST) >= (x ^ LOWEST) if name == "+" else (x ^ LOWEST) >= (y ^ LOWEST)
        doubt = _settled(doubt, _is_unsigned(a) & _is_unsigned(b) & no_carry, result)
    return result.tracked(bounds or INT32, doubt)


def _bit_bounds(a: Lanes, b: Lanes) -> Bounds:
    size = 1 << max((end if end >= 0 else ~end).bit_length() for end in (*a.bounds, *b.bounds))
    return 0 if min(a.bounds[0], b.bounds[0]) >= 0 else -size, size - 1


def _and(name: str, a: Lanes, b: Lanes, result: Lanes) -> Lanes:
    highs = [x.bounds[1] for x in (a, b) if x.bounds[0] >= 0]
    bounds = (0, min(highs)) if highs else _bit_bounds(a, b)
    if not (a.doubt or b.doubt):
        return result.tracked(bounds, None)
    masked = False
    for mask, other in ((a, b), (b, a)):
        ceiling = other.doubt.ceiling if other.doubt else EXACT
        if not mask.doubt and mask.bounds[0] >= 0 and mask.bounds[1].bit_length() <= WRONG - ceiling:
            return result.tracked(bounds, None)
        hides_lost_bits = ceiling <= WRAPPED or mask.bare() & _top_bits(other.doubt.level - WRAPPED) == 0
        masked |= _is_unsigned(mask) & hides_lost_bits
    return result.tracked(bounds, _settled(worst(a.doubt, b.doubt), masked, result))


def _or(name: str, a: Lanes, b: Lanes, result: Lanes) -> Lanes:
    if doubt := raised(worst(a.doubt, b.doubt), WRAPPED):
        doubt = _settled(doubt, _is_unsigned(a) & _is_unsigned(b), result)
    return result.tracked(_bit_bounds(a, b), doubt)


def _of_count(count: Lanes) -> Doubt | None:
    """Python refuses to shift by a negative count."""
    return worst(raised(count.doubt), _arising(count.bare() < 0, WRONG) if count.bounds[0] < 0 else None)


def _counts(count: Lanes) -> list[int]:
    return [min(max(end, 0), 32) for end in count.bounds]


def _left(name: str, a: Lanes, count: Lanes, result: Lanes) -> Lanes:
    bounds = _fitting([end << places for end in a.bounds for places in _counts(count)])
    doubt = None
    if bounds is None and not a.doubt and 0 < (places := count.bounds[0]) == count.bounds[1] < 32:
        x = a.bare()  # the common case, in few instructions
        code = (x >> (32 - places) == 0).choose(code_here(UNSIGNED), code_here(WRAPPED))
        doubt = Doubt((result >> places != x).choose(code, 0), WRAPPED, UNSIGNED)
    elif a.doubt or bounds is None:
        x, places = a.bare(), count.bare()
        doubt = worst(raised(a.doubt, WRAPPED), _arising(result >> places != x, WRAPPED))
        doubt = _settled(doubt, _is_unsigned(a) & (x & _top_bits(places) == 0), result)
    return result.tracked(bounds or INT32, worst(doubt, _of_count(count)))


def _right(name: str, a: Lanes, count: Lanes, result: Lanes) -> Lanes:
    if not a.doubt:
        ends = [end >> places for end in a.bounds for places in _counts(count)]
        return result.tracked(_fitting(ends), _of_count(count))
    places, unsigned = count.bare(), a.doubt.level == UNSIGNED
    result = unsigned.choose(result & ~_top_bits(places), result)
    room = WRONG - a.doubt.level
    lost = (a.doubt.level >= WRAPPED).choose((places < room).choose(larger(places, 0), room), 0)
    doubt = Doubt(a.doubt.code + lost * _LEVEL, min(a.doubt.ceiling + _counts(count)[1], WRONG), UNSIGNED)
    return result.tracked(INT32, worst(_settled(doubt, unsigned, result), _of_count(count)))


def _equality(name: str, a: Lanes, b: Lanes, result: Lanes) -> Lanes:
    if not (doubt := worst(a.doubt, b.doubt)):
        return result
    sure = (_level(a) == UNSIGNED) & (_level(b) == UNSIGNED) | (a.bare() != b.bare()) & (doubt.level <= WRAPPED)
    return result.tracked((0, 1), cleared(raised(doubt), sure))


def _by_size(name: str, a: Lanes, b: Lanes, result: Lanes) -> Lanes:
    """These need all of both numbers."""
    (low, high), (least, most) = a.bounds, b.bounds
    bounds, doubt = (0, 1), raised(worst(a.doubt, b.doubt))
    if name == "%" and least > 0:
        bounds = (0, most - 1)
    elif name in ("%", "//"):
        size = max(-low, high, *((-least, most) if name == "%" else ()))
        bounds = (0, size) if min(low, least) >= 0 else _fitting([-size, size]) or INT32
    if name == "//" and low == LOWEST and least <= -1 <= most:
        doubt = worst(doubt, _arising((a.bare() == LOWEST) & (b.bare() == -1), WRAPPED))
    return result.tracked(bounds, doubt)


_RULES: dict[str, Callable[[str, Lanes, Lanes, Lanes], Lanes]] = {
    **dict.fromkeys(("+", "-", "*"), _arithmetic),
    **dict.fromkeys(("|", "^"), _or),
    **dict.fromkeys(("==", "!="), _equality),
    **dict.fromkeys(("<", "<=", "//", "%"), _by_size),
    "&": _and,
    "<<": _left,
    ">>": _right,
}
