"""The PettingZoo environment that `arena.parallel_env` makes. Only this module imports PettingZoo."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from arena.errors import ArenaError
from arena.game.blame import blame
from arena.game.interface import Choice, Role
from arena.lanes.value import Number
from arena.lanes.vec import Vec
from arena.matches.engine import Engine
from arena.matches.episode import Episode
from arena.matches.players import SteeredPlayer
from arena.matches.seats import Seat
from arena.matches.strategies import Strategy
from arena.render.clips import pixels_of

PerAgent = dict[str, Any]


def _parts(name: str, is_vector: object) -> list[str]:
    return [f"{name}.x", f"{name}.y"] if is_vector else [name]


class _Layout(NamedTuple):
    """For each number of an observation: its name, and the option and the register that hold it."""

    names: list[str]
    options: np.ndarray
    registers: np.ndarray


def _layout(seat: Seat) -> _Layout:
    """First the player's senses, and then each option's own."""
    senses = [(name, 0, "") for name in seat.sense_names if name not in seat.option_senses]
    senses += [(name, option, f"[{option}]") for option in range(seat.options) for name in seat.option_senses]
    names, options, registers = [], [], []
    for name, option, suffix in senses:
        for register, part in enumerate(_parts(name, seat.senses[name]), seat.language.input_registers[name]):
            names.append(part + suffix)
            options.append(option)
            registers.append(register)
    return _Layout(names, np.array(options, int), np.array(registers, int))


def _action_parts(role: Role) -> list[str]:
    return [part for name, kind in role.actions.items() if name != role.choice for part in _parts(name, kind is Vec)]


def _mask_key(role: Role) -> str:
    """PettingZoo takes `action_mask` to mean that the action is one whole number."""
    return "choice_mask" if _action_parts(role) else "action_mask"


class ArenaEnv(ParallelEnv):
    """An agent's reward is the change in its side's score, without shaping."""

    def __init__(self, engine: Engine, opponents: Mapping[int, Strategy], render_mode: str | None) -> None:
        """`opponents` is by side. The agents steer the other sides."""
        self.metadata = {"name": engine.game.name, "render_modes": ["rgb_array"], "render_fps": engine.game.pace}
        if render_mode not in (None, "rgb_array"):
            raise ArenaError(f"render_mode is 'rgb_array' or None, not {render_mode!r}.")
        self.render_mode, self._engine = render_mode, engine
        sides = range(len(engine.seats))
        self._lineup = [opponents[side].compile(engine) if side in opponents else SteeredPlayer() for side in sides]
        self._names = [opponents[side].name if side in opponents else "agents" for side in sides]
        self._layouts = [_layout(seat) for seat in engine.seats]
        self._places = {
            f"{seat.role.name}_{player + side * seat.role.players * engine.symmetric}": (side, player)
            for side, seat in enumerate(engine.seats)
            for player in range(seat.role.players)
            if side not in opponents
        }
        self.possible_agents = list(self._places)
        self.agents: list[str] = []
        self.observation_spaces = {agent: self._observation_space(agent) for agent in self._places}
        self.action_spaces = {agent: self._action_space(self._seat(agent).role) for agent in self._places}
        self._rng = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def observation_names(self, agent: str) -> list[str]:
        """What each number of an observation is, such as `ball.x`, or `wins[3]` for a sense of an option."""
        return list(self._layouts[self._places[agent][0]].names)

    def action_names(self, agent: str) -> list[str]:
        """What each number of an action is, leaving out the choice."""
        return _action_parts(self._seat(agent).role)

    def reset(self, seed: int | None = None, options: dict | None = None) -> tuple[PerAgent, PerAgent]:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._episode = Episode(self._engine, self._lineup, int(self._rng.integers(2**63)))
        self._paid = (0.0, 0.0)
        self.agents = list(self.possible_agents)
        return self._observations(), self._infos()

    def step(self, actions: Mapping[str, Any]) -> tuple[PerAgent, PerAgent, PerAgent, PerAgent, PerAgent]:
        if not self.agents:
            raise ArenaError("No episode is under way. Call reset() first.")
        episode, turn = self._episode, self._episode.turn
        for agent, (side, player) in self._places.items():
            if turn in (None, side):
                episode.steer(side, player, self._named_actions(agent, actions.get(agent)))
        episode.advance()
        terminated = False
        if episode.over:
            episode.sense_the_end()
            with blame(episode.game.path):
                terminated = episode.clock < episode.game.steps or bool(episode.game.over(episode.state))
            self.agents = []
        scores, paid = episode.scores, self._paid
        self._paid = scores
        return (
            self._observations(),
            {agent: scores[side] - paid[side] for agent, (side, _) in self._places.items()},
            dict.fromkeys(self._places, terminated),
            dict.fromkeys(self._places, episode.over and not terminated),
            self._infos(),
        )

    def render(self) -> np.ndarray:
        """The present step as the viewer shows it: uint8 (height, width, 3)."""
        if not hasattr(self, "_episode"):
            raise ArenaError("There is nothing to render yet. Call reset() first.")
        return pixels_of(self._episode, self._names)

    def _seat(self, agent: str) -> Seat:
        return self._engine.seats[self._places[agent][0]]

    def _observation_space(self, agent: str) -> spaces.Space:
        role = self._seat(agent).role
        senses = spaces.Box(-np.inf, np.inf, (len(self.observation_names(agent)),), np.float32)
        if not role.options:
            return senses
        return spaces.Dict({"observation": senses, _mask_key(role): spaces.Box(0, 1, (len(role.options),), np.int8)})

    def _action_space(self, role: Role) -> spaces.Space:
        numbers = spaces.Box(-1, 1, (len(_action_parts(role)),), np.float32)
        if not role.options:
            return numbers
        choice: spaces.Space = spaces.Discrete(len(role.options))
        return spaces.Dict({"choice": choice, "numbers": numbers}) if _action_parts(role) else choice

    def _named_actions(self, agent: str, action: Any) -> dict[str, Number]:
        role = self._seat(agent).role
        count = len(_action_parts(role))
        try:
            if role.options and count:
                choice, numbers = action["choice"], action["numbers"]
            else:
                choice, numbers = (action, ()) if role.options else (0, action)
            option, parts = int(choice), iter(np.reshape(np.asarray(numbers, float), count).tolist())
            if action is None or option not in range(max(len(role.options), 1)):
                raise ValueError
        except (TypeError, ValueError, LookupError):
            raise ArenaError(f"{agent} needs an action in {self.action_space(agent)}, not {action!r}.") from None
        return {
            name: option if isinstance(kind, Choice) else (next(parts), next(parts)) if kind is Vec else next(parts)
            for name, kind in role.actions.items()
        }

    def _observations(self) -> PerAgent:
        observations: PerAgent = {}
        for agent, (side, player) in self._places.items():
            view, layout = self._episode.view(side), self._layouts[side]
            observations[agent] = view.registers[0, player, layout.options, layout.registers]
            if view.seat.role.options:
                mask = view.legal[0, player].astype(np.int8)
                mask[0] |= not mask.any()  # with no legal option, the rules get the first
                observations[agent] = {"observation": observations[agent], _mask_key(view.seat.role): mask}
        return observations

    def _infos(self) -> PerAgent:
        episode = self._episode
        if episode.over:
            return {agent: {"side": side, "winner": episode.winner} for agent, (side, _) in self._places.items()}
        turn = episode.turn
        return {agent: {"side": side, "to_move": turn in (None, side)} for agent, (side, _) in self._places.items()}
