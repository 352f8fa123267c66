"""Rewrites evolved trees in the user's own units, as sums of products with like parts gathered."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from arena.gp.language import Language
from arena.gp.primitives import Primitive
from arena.gp.programs import Program
from arena.regression.formulas import number_text, sum_text, work_out
from arena.regression.wild_values import NO_LIMITS, Limits

Product = tuple[tuple[str, int], ...]
"""Factors, each with its power. The empty product is 1."""
Sum = dict[Product, float]

_DIGITS = 5
_MOST_EXPANDED = 12


class Unit(NamedTuple):
    """Trees read a feature as (value - origin) / scale, with the value first held within `limits`."""

    origin: float
    scale: float
    is_flag: bool
    limits: Limits = NO_LIMITS

    @classmethod
    def of(cls, values: np.ndarray, limits: Limits = NO_LIMITS) -> "Unit":
        """Round numbers that bring the values near 1. Zero stays where it is if it can, as laws are stated from it."""
        values = values.clip(*limits)
        low, high = float(values.min()), float(values.max())
        if low == high:
            return cls(low, 1.0, False)
        size = max(-low, high)
        spread, origin = (values / size).std() * size, 0.0
        if max(low, -high) > 30 * spread:  # single precision would lose the differences
            decimals = -int(np.floor(np.log10(spread)))
            origin = round(low - 0.49 * 10.0**-decimals, decimals)
        typical = np.sqrt((((values - origin) / size) ** 2).mean()) * size
        scale = 1.0 if 0.1 <= typical <= 10 else float(f"1e{round(np.log10(typical))}")
        return cls(origin, scale, (low, high) == (0, 1) and bool(((values == 0) | (values == 1)).all()), limits)

    def applied(self, values: np.ndarray) -> np.ndarray:
        return (values.clip(*self.limits) - self.origin) / self.scale


def product_text(product: Product) -> str:
    def powers(sign: int) -> list[str]:
        return [text if abs(power) == 1 else f"{text}**{abs(power)}" for text, power in product if power * sign > 0]

    return " / ".join([" * ".join(powers(1)) or "1", *powers(-1)]) if product else ""


def _text(total: Sum) -> str:
    ordered = sorted(total.items(), key=lambda item: (not item[0], item[1] < 0, item[0]))
    return sum_text([(float(f"{factor:.{_DIGITS}g}"), product_text(product)) for product, factor in ordered])


def _gathered(parts: Iterable[tuple[Product, float]]) -> Sum:
    total: Sum = {}
    for product, factor in parts:
        before = total.pop(product, 0.0)
        if abs(before + factor) > 1e-7 * abs(factor):
            total[product] = before + factor
    return total


def _as_one_product(total: Sum) -> Sum:
    if len(total) < 2:
        return total
    lead = total[min(product for product in total if product)]
    return {((f"({_text({product: factor / lead for product, factor in total.items()})})", 1),): lead}


class Algebra:
    """With `expand`, short sums are multiplied out, which lets more cancel."""

    def __init__(self, language: Language, units: Sequence[Unit], expand: bool) -> None:
        self.language, self.units, self.expand = language, dict(zip(language.inputs, units)), expand

    def products(self, program: Program, with_kin: bool = False) -> tuple[str, ...]:
        """The different products that the program's trees are sums of. No tree may have a pole.

        `with_kin` adds those in which one column's power is one higher, or one nearer 0. They have no poles either.
        """
        products = [
            product for tree in self.language.fold(program, self._leaf, self._branch).values() for product in tree
        ]
        if with_kin:
            products += [
                self._joined(product, ((text, step),))
                for product in products
                for text, power in product
                for step in ((1, -1) if power > 0 else (1,))
                if text in self.units
            ]
        return tuple(dict.fromkeys(product_text(product) for product in products if product))

    def columns(self) -> tuple[str, ...]:
        """Each feature as a term of its own."""
        return tuple(product_text(product) for name in self.units for product in self._leaf(0, name))

    def _leaf(self, _: int, content: str | np.float32) -> Sum:
        if not isinstance(content, str):
            return _gathered([((), float(str(content)))])
        origin, scale, _flag, limits = self.units[content]
        for function, limit in zip(("max", "min"), limits):
            content = f"{function}({content}, {number_text(limit)})" if np.isfinite(limit) else content
        text = f"({sum_text([(1, content), (-origin, '')])})" if origin else content
        if not 1e-12 <= scale <= 1e12:  # powers of such a column would leave double precision
            text, scale = f"({text} / {number_text(scale)})", 1.0
        return {((text, 1),): 1 / scale}

    def _branch(self, _: int, primitive: Primitive, arguments: list[Sum]) -> Sum:
        first, last = arguments[0], arguments[-1]
        match primitive.name:
            case "+" | "-":
                sign = 1 if primitive.name == "+" else -1
                return _gathered([*first.items(), *((product, sign * factor) for product, factor in last.items())])
            case "*" | "square":
                return self._times(first, last)
            case "/":
                divisor = _as_one_product(last).items()
                return self._times(first, {tuple((text, -n) for text, n in p): 1 / factor for p, factor in divisor})
            case "if":
                return self._call("({2} if {0} > {1} else {3})", arguments)
            case "min" | "max" if first == last:
                return first
            case "sin" | "tanh" | "cos" if all(factor < 0 for product, factor in first.items() if product):
                mirrored = self._call(f"{primitive.name}({{}})", [self._times(first, {(): -1.0})])
                return mirrored if primitive.name == "cos" else self._times(mirrored, {(): -1.0})
            case "sqrt" | "abs" | "log" if len(first) == 1 and () not in first:  # bring the factor outside
                ((product, factor),) = first.items()
                inner = self._call(f"{primitive.name}({{}})", [{product: float(np.sign(factor))}])
                outer = self._call(f"{primitive.name}({{}})", [{(): abs(factor)}])
                return inner | outer if primitive.name == "log" else self._times(inner, outer)
        return self._call(f"{primitive.name}({', '.join(['{}'] * len(arguments))})", arguments)

    def _call(self, form: str, arguments: list[Sum]) -> Sum:
        text = form.format(*map(_text, arguments))
        if any(product for argument in arguments for product in argument):
            return {((text, 1),): 1.0}
        return _gathered([((), float(work_out(text, {})))])

    def _times(self, left: Sum, right: Sum) -> Sum:
        is_scaling = left.keys() == {()} or right.keys() == {()}
        if not is_scaling and not (self.expand and len(left) * len(right) <= _MOST_EXPANDED):
            left, right = _as_one_product(left), _as_one_product(right)
        return _gathered((self._joined(a, b), x * y) for a, x in left.items() for b, y in right.items())

    def _joined(self, left: Product, right: Product) -> Product:
        powers = Counter(dict(left))
        powers.update(dict(right))
        flags = {text for text in powers if text in self.units and self.units[text].is_flag}
        return tuple(
            sorted((text, min(power, 1) if text in flags else power) for text, power in powers.items() if power)
        )
