"""Checks that a game gives evolution something to work with: senses that tell, winners, and even sides."""

import numpy as np

from arena.authoring.checks.findings import Allowance, Cast, Findings
from arena.authoring.checks.survey import Survey
from arena.matches.engine import Engine
from arena.matches.episode import Episode
from arena.matches.rules import FITNESS, SCORES, STEPS, WINS
from arena.matches.starts import episode_starts
from arena.matches.steppers import stepper_for

_SIGMAS = 4.5
"""Luck gives one side such a lead in about one check of 150,000."""
_MAX_EPISODES = 1_024


def check_senses(survey: Survey, findings: Findings) -> None:
    engine, game = survey.engine, survey.engine.game
    # An option may idle a sense on purpose, as a team of one does `mate`.
    as_written = all(game.options[name] == spec.default for name, (_, spec) in game.declared_options().items())
    for seat in engine.seats[: len(engine.roles)]:
        for name in survey.constant_senses(seat):
            findings.add(
                f"The sense '{name}' of {seat.role.name} never varied in {survey.steps:,} steps.",
                findings.source.line_of_key(name) or findings.source.line_of("sense"),
                "Compute it from the state and see that step() changes that, or remove it: strategies have constants.",
                sure=survey.thorough and as_written,
            )


def check_outcomes(survey: Survey, cast: Cast, findings: Findings) -> None:
    results, source = survey.results, findings.source
    episodes, wins = results.shape[1], results[WINS : WINS + 2].sum(axis=1)
    line = source.line_of("lead") or source.line_of("score")
    if episodes and not wins.any():
        # Where only skill can score, and no baseline has it, shaping may still lead evolution there.
        has_slope = np.ptp(results[FITNESS]) > 0 and all(len(side) == 1 for side in cast)
        findings.add(
            f"All {episodes:,} episodes were draws, so nothing tells a good strategy from a bad one.",
            line,
            "Let score() differ between the sides. If winning takes skill, add a baseline that has it, and shaping().",
            sure=survey.thorough and not has_slope,
        )
    elif survey.thorough and not survey.engine.symmetric and not wins.all():
        what = f"The role {survey.engine.roles[wins.argmin()].name} won none of {episodes:,} episodes."
        findings.add(what, line, "If it cannot win, define lead() to say what counts as its win.", sure=False)


def check_sides(engine: Engine, cast: Cast, seed: int, findings: Findings) -> None:
    """In a one-role game, a strategy that plays itself should win as often from either side."""
    takes_turns = Episode(engine, [cast[0]["random"]] * 2, seed).turn is not None
    leads = {}
    for name, program in cast[0].items():
        stepper, blocks = stepper_for(engine, [program] * 2), list[np.ndarray]()
        allowance = Allowance(0.4 if name == "random" else 0.4 / len(cast[0]))
        while len(blocks) * stepper.width < _MAX_EPISODES and not allowance.spent:
            blocks.append(stepper.play(episode_starts((seed, len(blocks)), stepper.width, symmetric=False)))
        results = np.hstack(blocks)
        wins = results[WINS : WINS + 2].sum(axis=1).astype(int)
        # One game played over and over shows only how a script breaks ties.
        if wins.any() and (name == "random" or np.ptp(results[[SCORES, SCORES + 1, STEPS]], axis=1).any()):
            leads[name] = wins

    def favoured(name: str, share: float) -> int | None:
        wins = leads.get(name, np.zeros(2))
        clear = np.ptp(wins) > _SIGMAS * wins.sum() ** 0.5 and wins.max() >= share * wins.sum()
        return int(wins.argmax()) if clear else None

    scripts = [name for name in leads if name != "random"]
    by_scripts = {favoured(name, 0.75) for name in scripts}
    if favoured("random", 0.98 if takes_turns else 0.55) is not None:
        witness = "random"
    elif not takes_turns and by_scripts in ({0}, {1}):
        witness = scripts[0]
    else:
        return
    wins = leads[witness]
    findings.add(
        f"The game is biased to side {wins.argmax()}: with {witness} on both sides, it won {wins.max():,} episodes "
        f"and lost {wins.min():,}.",
        findings.source.line_of("step"),
        "Treat the sides alike in start(), step() and score(): move both before judging either, and mirror the senses "
        "and actions of side 1. If they are meant to differ, give each a Role; if they take turns, define turn().",
    )
