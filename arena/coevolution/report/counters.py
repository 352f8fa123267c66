"""How beatable a run's champions are: a short attack on each, as `arena exploit` makes."""

from arena.coevolution.report.diagnosis import Diagnosis
from arena.coevolution.sparring.exploiting import Attack, Exploited

_LEAST_MATCHES = 400
_MOST_UNCOMPILED_STEPS = 25_000


def counters_to(diagnosis: Diagnosis, threads: int) -> dict[str, Exploited]:
    """By the champion's role. There is none where even the shortest attack would keep the reader waiting.

    An attack has the usual budget, but no more matches than the run itself played.
    """
    engine, champions, found = diagnosis.engine, diagnosis.champions, {}
    for role, champion in champions.items() if engine.has_one_kind_of_opponent else ():
        rivals = [
            other.strategy.model_copy(update={"name": f"the {name} champion"})
            for name, other in champions.items()
            if name != role
        ]
        target = champion.strategy.model_copy(update={"name": "the champion"})
        attack = Attack(engine, target, rivals, None, diagnosis.seed, threads)
        practice = attack.practice
        affordable = practice.affordable if engine.game.compiled else _MOST_UNCOMPILED_STEPS // practice.steps_a_match
        if affordable >= _LEAST_MATCHES:
            practice.budget = min(practice.budget, affordable, max(diagnosis.matches, _LEAST_MATCHES))
            found[role] = attack.run()
    return found
