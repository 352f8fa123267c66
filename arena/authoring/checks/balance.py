"""Checks that a game gives evolution something to work with: senses that tell, winners, and even sides."""

import numpy as np

from arena.authoring.checks.findings import Allowance, Cast, Findings
from arena.authoring.checks.survey import Survey
from arena.matches.judging import judgement
from arena.matches.rules.engine import Engine
from arena.matches.rules.starts import episode_starts
from arena.matches.stepping.episode import Episode
from arena.matches.stepping.steppers import stepper_for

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
    results, source, rows = survey.results, findings.source, survey.engine.result_rows
    episodes, wins = results.shape[1], results[rows.wins].sum(axis=1)
    line = source.line_of("lead") or source.line_of("score")
    judged = judgement(survey.engine)
    if judged.by == "score":
        if rows.sides > 1 and not survey.engine.game.judged_by:
            what = f"The game is judged by score and not by wins, as {judged.why}."
            findings.add(
                what,
                line,
                'Declare `judged_by = "score"` to confirm that, or "wins" if only being ahead counts.',
                sure=False,
            )
        if not np.ptp(results[rows.fitness], axis=1).any():
            what = f"All {episodes:,} episodes had the same score, so nothing tells a good strategy from a bad one."
            fix = "Let score() reward progress, or add shaping() that does."
            findings.add(what, line, fix, sure=survey.thorough)
    elif episodes and not wins.any():
        # Where only skill can score, and no baseline has it, shaping may still lead evolution there.
        has_slope = np.ptp(results[rows.fitness][0]) > 0 and all(len(side) == 1 for side in cast)
        findings.add(
            f"All {episodes:,} episodes were draws, so nothing tells a good strategy from a bad one.",
            line,
            "Let score() differ between the sides. If winning takes skill, add a baseline that has it, and shaping().",
            sure=survey.thorough and not has_slope,
        )
    elif survey.thorough and not survey.engine.symmetric and not wins.all():
        what = f"The role {survey.engine.roles[wins.argmin()].name} won none of {episodes:,} episodes."
        fix = "define lead() to say what counts as its win" if rows.sides == 2 else "put the scores on one scale"
        findings.add(what, line, f"If it cannot win, {fix}.", sure=False)


def check_sides(engine: Engine, cast: Cast, seed: int, findings: Findings) -> None:
    """In a one-role game, a strategy that plays itself should win as often from every side."""
    takes_turns = Episode(engine, [cast[0]["random"]] * engine.sides, seed).turn is not None
    leads, rows = {}, engine.result_rows
    for name, program in cast[0].items():
        stepper, blocks = stepper_for(engine, [program] * engine.sides), list[np.ndarray]()
        allowance = Allowance(0.4 if name == "random" else 0.4 / len(cast[0]))
        while len(blocks) * stepper.width < _MAX_EPISODES and not allowance.spent:
            blocks.append(stepper.play(episode_starts((seed, len(blocks)), stepper.width)))
        results = np.hstack(blocks)
        wins = results[rows.wins].sum(axis=1).astype(int)
        # One game played over and over shows only how a script breaks ties.
        if wins.any() and (name == "random" or np.ptp(results[np.r_[rows.scores, rows.steps]], axis=1).any()):
            leads[name] = wins

    def favoured(name: str, share: float) -> int | None:
        """`share` is of the wins of the best side and the worst."""
        wins = leads.get(name, np.zeros(2))
        both = wins.max() + wins.min()
        clear = np.ptp(wins) > _SIGMAS * both**0.5 and wins.max() >= share * both
        return int(wins.argmax()) if clear else None

    scripts = [name for name in leads if name != "random"]
    by_scripts = {favoured(name, 0.75) for name in scripts}
    if favoured("random", 0.98 if takes_turns else 0.55) is not None:
        witness = "random"
    elif not takes_turns and len(by_scripts) == 1 and None not in by_scripts:
        witness = scripts[0]
    else:
        return
    wins = leads[witness]
    sides, rest = ("both sides", "lost") if engine.sides == 2 else ("every side", f"side {wins.argmin()} won")
    findings.add(
        f"The game is biased to side {wins.argmax()}: with {witness} on {sides}, it won {wins.max():,} episodes "
        f"and {rest} {wins.min():,}.",
        findings.source.line_of("step"),
        "Treat the sides alike in start(), step() and score(): move both before judging either, and mirror the senses "
        "and actions of side 1. If they are meant to differ, give each a Role; if they take turns, define turn().",
    )
