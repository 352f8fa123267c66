"""The one text of an evolved strategy, which its file, `show`, the inspector and the report all print."""

import re
from collections.abc import Mapping

from arena.gp.language import Language
from arena.gp.layout import laid_out
from arena.gp.parsing import parse
from arena.gp.simplifying import simplified
from arena.matches.strategies.strategy import Strategy

_SENSES = "The senses that matter most: "
_MOST_SENSES, _LEAST_SHARE = 5, 0.03


def readable(strategy: Strategy, language: Language) -> Strategy:
    """It plays with the same bits. `language` has the strategy's own registers.

    Only a program as evolution prints it is changed. One with names or comments of its own stays as it is.
    """
    if not strategy.senses or strategy.players:  # only evolution lists the senses
        return strategy
    for name, text in strategy.program.items():
        if "#" in text or not (name in language.outputs or re.fullmatch(r"part\d+", name)):
            return strategy
    program = simplified(language, parse(language, strategy.program))
    return strategy.model_copy(update={"program": laid_out(language, program)})


def with_main_senses(strategy: Strategy, shares: Mapping[str, float]) -> Strategy:
    """They are a line of `about`, so that they can be shown without running the game."""
    ranked = sorted(shares, key=lambda name: -shares[name])[:_MOST_SENSES]
    listed = ", ".join(f"{name} {shares[name]:.0%}" for name in ranked if shares[name] >= _LEAST_SHARE)
    about = f"{strategy.about}\n{_SENSES}{listed}.".strip() if listed else strategy.about
    return strategy.model_copy(update={"about": about})


def main_senses(strategy: Strategy) -> list[str]:
    """Such as ["ball 61%", "goal 22%"]; none if they were not measured."""
    line = re.search(rf"^{_SENSES}(.*)\.$", strategy.about, re.MULTILINE)
    return line[1].split(", ") if line else []
