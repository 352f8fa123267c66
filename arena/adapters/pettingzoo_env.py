"""The PettingZoo environment that `arena.parallel_env` makes. Only this module imports PettingZoo."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Space
from pettingzoo import ParallelEnv

from arena.adapters.layout import Form
from arena.adapters.learners import Learners
from arena.adapters.pictures import picture, render_metadata
from arena.adapters.spaces import action_space, observation_space
from arena.adapters.status import NO_WINNER, WINNER
from arena.errors import ArenaError
from arena.matches.rules.starts import episode_starts

PerAgent = dict[str, Any]


class ArenaEnv(ParallelEnv):
    """An agent's reward is the change in its side's score, without shaping."""

    def __init__(self, learners: Learners, render_mode: str | None) -> None:
        """`learners` are those of one world."""
        engine = learners.engine
        self.metadata = render_metadata(engine, render_mode)
        self.render_mode, self._learners = render_mode, learners
        self._sides = {}
        for side, player in learners.places:
            role = engine.seats[side].role
            self._sides[f"{role.name}_{player + side * role.players * engine.symmetric}"] = side
        self.possible_agents = list(self._sides)
        self.agents: list[str] = []
        self._forms = {agent: Form(learners.layouts[side]) for agent, side in self._sides.items()}
        self.observation_spaces = {agent: observation_space(own) for agent, own in self._forms.items()}
        self.action_spaces = {agent: action_space(own) for agent, own in self._forms.items()}
        self._rng = np.random.default_rng()
        self._the_world = np.ones(1, bool)
        self._numbers = np.zeros((1, len(self._sides), learners.form.numbers), np.float32)
        self._choices = np.zeros((1, len(self._sides)), int)
        self._to_move: list[bool] = []

    def observation_space(self, agent: str) -> Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space:
        return self.action_spaces[agent]

    def observation_names(self, agent: str) -> list[str]:
        """What each number of an observation is, such as `ball.x`, or `wins[3]` for a sense of an option."""
        return [part.label for part in self._learners.layouts[self._sides[agent]].senses]

    def action_names(self, agent: str) -> list[str]:
        """What each number of an action is, leaving out the choice."""
        return [part.label for part in self._learners.layouts[self._sides[agent]].numbers]

    def reset(self, seed: int | None = None, options: dict | None = None) -> tuple[PerAgent, PerAgent]:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._learners.begin(self._the_world, episode_starts(int(self._rng.integers(2**63)), 1))
        self._to_move = self._learners.to_move()[0].tolist()
        self.agents = list(self.possible_agents)
        return self._observations(), self._infos()

    def step(self, actions: Mapping[str, Any]) -> tuple[PerAgent, PerAgent, PerAgent, PerAgent, PerAgent]:
        if not self.agents:
            raise ArenaError("No episode is under way. Call reset() first.")
        learners, agents = self._learners, self.possible_agents
        with np.errstate(over="ignore"):  # a number too large for float32 becomes infinite, and is then clipped
            for index, agent in enumerate(agents):
                if self._to_move[index]:
                    self._take(index, agent, actions.get(agent))
        learners.act(self._numbers, self._choices)
        learners.worlds.advance(self._the_world)
        outcome = learners.collect()
        terminated, truncated = outcome.terminated.item(0), outcome.truncated.item(0)
        self._to_move = outcome.to_move.tolist()[0]
        if terminated or truncated:
            self.agents = []
        return (
            self._observations(),
            dict(zip(agents, outcome.rewards.tolist()[0])),
            dict.fromkeys(agents, terminated),
            dict.fromkeys(agents, truncated),
            self._infos(),
        )

    def render(self) -> np.ndarray:
        """The present step as the viewer shows it: uint8 (height, width, 3)."""
        if not self._to_move:
            raise ArenaError("There is nothing to render yet. Call reset() first.")
        return picture(self._learners, 0)

    def _take(self, index: int, agent: str, action: Any) -> None:
        """Check one agent's action, and note it."""
        own = self._forms[agent]
        try:
            choice, numbers = own.split(action)
            numbers = np.asarray(numbers, np.float32)
            if action is None or numbers.size != own.numbers or (own.options and not 0 <= int(choice) < own.options):
                raise ValueError
        except (TypeError, ValueError, LookupError, OverflowError):
            raise ArenaError(f"{agent} needs an action in {self.action_space(agent)}, not {action!r}.") from None
        self._numbers[0, index, : own.numbers] = numbers.ravel()
        if own.options:
            self._choices[0, index] = int(choice)

    def _observations(self) -> PerAgent:
        senses = self._learners.senses()
        seen: PerAgent = {
            agent: senses[0, index, : own.senses] for index, (agent, own) in enumerate(self._forms.items())
        }
        if self._learners.form.options:
            for (agent, own), mask in zip(self._forms.items(), self._learners.masks()[0]):
                if own.options:
                    seen[agent] = own.with_mask(seen[agent], mask[: own.options])
        return seen

    def _infos(self) -> PerAgent:
        sides = self._sides.items()
        if self.agents:
            return {agent: {"side": side, "to_move": moves} for (agent, side), moves in zip(sides, self._to_move)}
        winner = int(self._learners.worlds.status[0, WINNER])
        return {agent: {"side": side, "winner": None if winner == NO_WINNER else winner} for agent, side in sides}
