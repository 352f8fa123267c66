"""The Gymnasium environment that `arena.vector_env` makes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from arena.adapters.layout import Layout
from arena.adapters.learners import Learners
from arena.adapters.pictures import picture, render_metadata
from arena.adapters.spaces import action_space, observation_space
from arena.adapters.status import WINNER
from arena.errors import ArenaError, suggest
from arena.matches.rules.kernels import KEY, ROTATION, START_ROWS
from arena.matches.rules.starts import episode_starts

MAX_PICTURES = 16

# Each world's starts follow one another by Knuth's 64-bit linear congruential generator.
_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)

Infos = dict[str, Any]


class ArenaVectorEnv(VectorEnv):
    """Row `world * players + i` is the i-th learning player of a world. A reward is the change in its side's score."""

    def __init__(self, learners: Learners, autoreset_mode: AutoresetMode | str, render_mode: str | None) -> None:
        try:
            self.autoreset_mode = AutoresetMode(autoreset_mode)
        except ValueError:
            modes = ", ".join(repr(mode.value) for mode in AutoresetMode)
            raise ArenaError(f"autoreset_mode is one of {modes}, not {autoreset_mode!r}.") from None
        self.metadata = render_metadata(learners.engine, render_mode) | {"autoreset_mode": self.autoreset_mode}
        self.render_mode, self._learners = render_mode, learners
        self.worlds, self.players = learners.count, len(learners.places)
        self.num_envs = self.worlds * self.players
        self.roles = np.tile([learners.engine.seats[seat].role.name for seat, _ in learners.places], self.worlds)
        """The name of each row's role."""
        self.single_observation_space = observation_space(learners.form)
        self.single_action_space = action_space(learners.form)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._starts = np.zeros((START_ROWS, self.worlds), np.int32)
        """Those of each world's next episode."""
        self._has_begun = False
        self._finished = np.zeros(self.worlds, bool)
        """The worlds whose end has been reported, and which have yet to start again."""

    def observation_names(self, role: str | None = None) -> list[str]:
        """What each number of an observation is, such as `ball.x`. Where several roles learn, name one."""
        return [part.label for part in self._layout(role).senses]

    def action_names(self, role: str | None = None) -> list[str]:
        """What each number of an action is, leaving out the choice."""
        return [part.label for part in self._layout(role).numbers]

    def _layout(self, role: str | None) -> Layout:
        layouts = {layout.role.name: layout for layout in self._learners.layouts.values()}
        if role is None and len(layouts) > 1:
            raise ArenaError(f"Name one of the roles that learn here: {', '.join(layouts)}.")
        if role is not None and role not in layouts:
            raise ArenaError(f"No role '{role}' learns here. {suggest(role, layouts)}")
        return layouts[role or next(iter(layouts))]

    def reset(self, *, seed: int | Sequence[int] | None = None, options: dict | None = None) -> tuple[Any, Infos]:
        """`options["reset_mask"]` flags the rows to reset. A world starts again if any of its rows is flagged."""
        chosen = self._worlds_to_reset((options or {}).get("reset_mask"))
        if seed is not None or not self._has_begun:
            self._starts[:, chosen] = self._first_starts(seed)[:, chosen]
        self._has_begun = True
        self._begin(chosen)
        return self._observations(), self._infos(self._learners.to_move())

    def _worlds_to_reset(self, mask: Any) -> np.ndarray:
        if mask is None:
            return np.ones(self.worlds, bool)
        mask = np.asarray(mask)
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise ArenaError(f"reset_mask needs a bool for each of the {self.num_envs:,} rows.")
        chosen = mask.reshape(self.worlds, self.players).any(axis=1)
        if not self._has_begun and not chosen.all():
            raise ArenaError("The first reset() must start every world. Leave reset_mask out.")
        return chosen

    def _first_starts(self, seed: Any) -> np.ndarray:
        seeds = seed if isinstance(seed, Sequence | np.ndarray) else [seed]
        is_sound = all(isinstance(each, int | np.integer) and each >= 0 for each in seeds) and len(seeds) in (
            1,
            self.worlds,
        )
        if seed is not None and not is_sound:
            raise ArenaError(f"A seed is a whole number from 0 up, or a list of one for each world, not {seed!r:.60}.")
        rotations = self._learners.rotations
        if seed is None:
            return episode_starts(int(self.np_random.integers(2**63)), self.worlds, rotations=rotations)
        super().reset(seed=int(seeds[0]))
        return np.hstack([episode_starts(int(each), self.worlds // len(seeds), rotations=rotations) for each in seeds])

    def _begin(self, chosen: np.ndarray) -> None:
        self._learners.begin(chosen, self._starts)
        self._learners.play_to_own_turn()
        self._finished[chosen] = False
        # A world's starts depend on nothing that other worlds do. Adding `rotation` parts the repeats of one start.
        keys = np.ascontiguousarray(self._starts[KEY : KEY + 2, chosen].T).view(np.uint64)
        rotation = self._starts[ROTATION, chosen, None].astype(np.uint64)
        self._starts[KEY : KEY + 2, chosen] = (keys * _MULTIPLIER + _INCREMENT + rotation).view(np.int32).T
        self._starts[ROTATION, chosen] = (self._starts[ROTATION, chosen] + 1) % self._learners.rotations

    def step(self, actions: Any) -> tuple[Any, np.ndarray, np.ndarray, np.ndarray, Infos]:
        if not self._has_begun:
            raise ArenaError("No episode is under way. Call reset() first.")
        learners, restarting = self._learners, self._finished
        any_restart = restarting.any()
        if any_restart and self.autoreset_mode == AutoresetMode.DISABLED:
            raise ArenaError("An episode has ended. Call reset(options={'reset_mask': terminated | truncated}) first.")
        learners.act(*self._checked(actions))
        learners.worlds.advance(~learners.ended())
        learners.play_to_own_turn()
        rewards, terminated, truncated, to_move = learners.collect()
        self._finished = terminated[:, 0] | truncated[:, 0]
        if any_restart:
            # Even if the opponent ends the new episode before the learners move, that is for the next step to report.
            self._begin(restarting)
            terminated[restarting] = truncated[restarting] = False
            to_move = learners.to_move()
        infos = self._infos(to_move)
        if self._finished.any():
            infos |= self._results()
            if self.autoreset_mode == AutoresetMode.SAME_STEP:
                infos = self._restart_at_once(infos)
        return self._observations(), rewards.ravel(), terminated.ravel(), truncated.ravel(), infos

    def _checked(self, actions: Any) -> tuple[np.ndarray, np.ndarray]:
        """The numbers and the choices, by world and player."""
        form, rows = self._learners.form, self.num_envs
        try:
            choices, numbers = form.split(actions)
            with np.errstate(over="ignore"):  # a number too large for float32 becomes infinite, and is then clipped
                choices, numbers = np.asarray(choices), np.ascontiguousarray(numbers, np.float32)
            if form.numbers and numbers.shape != (rows, form.numbers):
                raise ValueError(f"the numbers have the shape {numbers.shape}")
            if form.options and choices.shape != (rows,):
                raise ValueError(f"the choices have the shape {choices.shape}")
            if form.options and (choices.dtype.kind not in "iu" or choices.min() < 0 or choices.max() >= form.options):
                raise ValueError(f"a choice is a whole number from 0 to {form.options - 1}")
        except (TypeError, ValueError, LookupError) as error:
            wanted = f"an action in {self.single_action_space} for each of the {rows:,} rows"
            raise ArenaError(f"step() needs {wanted}, batched as in action_space: {error}.") from None
        return numbers.reshape(self.worlds, self.players, form.numbers), choices.reshape(self.worlds, -1)

    def _observations(self) -> Any:
        learners = self._learners
        senses = learners.senses().reshape(self.num_envs, learners.form.senses)
        if not learners.form.options:
            return senses
        return learners.form.with_mask(senses, learners.masks().reshape(self.num_envs, -1))

    def _infos(self, to_move: np.ndarray) -> Infos:
        return _flagged(np.ones(self.num_envs, bool), side=self._learners.sides.flatten(), to_move=to_move.ravel())

    def _results(self) -> Infos:
        learners, ended = self._learners, self._finished.repeat(self.players)
        winners = learners.worlds.status[:, WINNER].astype(int).repeat(self.players)
        return _flagged(ended, winner=winners, score=learners.paid.ravel() * ended)

    def _restart_at_once(self, last_infos: Infos) -> Infos:
        """The infos of the new episodes, which hold the last observations and infos of the old ones."""
        ended, seen = self._finished.repeat(self.players), self._observations()
        if isinstance(seen, dict):
            rows: Any = (dict(zip(seen, row)) for row in zip(*(values[ended] for values in seen.values())))
        else:
            rows = seen[ended]
        last_seen = np.full(self.num_envs, None)
        last_seen[ended] = np.fromiter(rows, object)
        last_infos = _flagged(ended, **{key: value for key, value in last_infos.items() if not key.startswith("_")})
        self._begin(self._finished.copy())
        return self._infos(self._learners.to_move()) | _flagged(ended, final_obs=last_seen, final_info=last_infos)

    def render(self) -> tuple[np.ndarray, ...]:
        """A picture for each row of the first 16 worlds: uint8 (height, width, 3)."""
        if not self._has_begun:
            raise ArenaError("There is nothing to render yet. Call reset() first.")
        pictures = [picture(self._learners, world) for world in range(min(self.worlds, MAX_PICTURES))]
        return tuple(pixels for pixels in pictures for _ in range(self.players))


def _flagged(rows: np.ndarray, **infos: Any) -> Infos:
    """Gymnasium pairs each key with `_key`, which flags the rows that have it."""
    return infos | {f"_{key}": rows.copy() for key in infos}
