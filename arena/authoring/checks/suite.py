"""Runs the checks in an order in which each can rely on those before."""

from arena.authoring.checks.balance import check_outcomes, check_senses, check_sides
from arena.authoring.checks.chance import check_chance
from arena.authoring.checks.determinism import check_determinism, watching_global_random
from arena.authoring.checks.drawing import check_drawing, check_view
from arena.authoring.checks.findings import Cast, Findings
from arena.authoring.checks.speed import steps_a_second
from arena.authoring.checks.survey import Survey
from arena.matches.rules.engine import Engine


def check_game(engine: Engine, cast: Cast, seed: int, threads: int, findings: Findings) -> float | None:
    """Returns the steps a second, if the game could be played to its end."""
    with watching_global_random(findings):
        check_view(engine.game, findings)
        check_determinism(engine.game, cast, seed, findings)
        if findings.problems:
            return None
        engine.compile()
        survey = Survey(engine, cast, seed, findings)
        if findings.problems:
            return None
        check_drawing(engine, cast, seed, findings)
        if not survey.thorough:
            what = f"The game is slow, so only {survey.steps:,} steps were checked."
            findings.add(what, None, "Shorter episodes would be checked more fully, and evolve faster.", sure=False)
        if not survey.results.size:
            return None
        if engine.game.compiled:
            check_chance(engine, cast, seed, findings)
        check_senses(survey, findings)
        check_outcomes(survey, cast, findings)
        if engine.rotations > 1 and survey.thorough:
            check_sides(engine, cast, seed, findings)
        return steps_a_second(engine, cast, seed, threads)
