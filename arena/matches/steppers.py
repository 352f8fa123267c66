"""Three ways to step a block of episodes from Python. They differ only in how the kernels are run."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.game.blame import blame
from arena.gp.bytecode import assemble
from arena.gp.evaluate import evaluate
from arena.gp.machine import read_register, write_register
from arena.gp.programs import Program, Programs
from arena.lanes.memory import ArrayMemory, PlainMemory, allocate, run
from arena.lanes.operations import LANES
from arena.matches.engine import Engine
from arena.matches.rules import RESULT_COUNT, RESULTS, START_ROWS


class Stepper(ABC):
    """Call `begin`, then `think` and `advance` in turn until `advance` says that no episode is alive."""

    width: int
    """The most episodes that `begin` takes."""
    memories: list[ArrayMemory]
    """The world, and the seats of A and B."""

    def __init__(self, engine: Engine, programs: Sequence[Program]) -> None:
        self.engine, self.programs = engine, programs

    def begin(self, starts: np.ndarray) -> None:
        world = self.memories[0].rows
        world[:] = 0
        world[:START_ROWS, : starts.shape[1]] = starts
        self._run("start")

    @abstractmethod
    def think(self) -> None:
        """Fill the seats with this step's senses and the strategies' answers."""

    def advance(self) -> bool:
        return self._run("finish") if self._run("step") else True

    def play(self, starts: np.ndarray) -> np.ndarray:
        """Play any number of episodes to their ends: float32 (RESULT_COUNT, episodes)."""
        blocks = []
        for first in range(0, starts.shape[1], self.width):
            self.begin(starts[:, first : first + self.width])
            self.think()
            while self.advance():
                self.think()
            blocks.append(self.results.copy())
        return np.hstack(blocks)[:, : starts.shape[1]]

    @property
    def results(self) -> np.ndarray:
        return self.memories[0].rows[RESULTS : RESULTS + RESULT_COUNT].view(np.float32)

    def state(self, lane: int = 0) -> Any:
        """One episode's state, in plain numbers."""
        return self.engine.states.load(PlainMemory(self.memories[0].rows[:, lane : lane + 1].copy()))

    def _evaluate(self) -> None:
        """Run the strategies on NumPy, with all the copies of a register side by side as lanes."""
        for seat, program, memory in zip(self.engine.seats, self.programs, self.memories[1:]):
            language = seat.language
            rows = memory.rows[: language.fixed_registers * seat.copies]
            wide = ArrayMemory(rows.reshape(language.fixed_registers, -1).copy())
            inputs = {name: read_register(wide, language.input_registers[name], type_, 1)
                      for name, type_ in language.inputs.items()}  # fmt: skip
            with blame(self.engine.game.path):
                for name, output in evaluate(language, program, inputs).items():
                    write_register(wide, language.output_registers[name], output, 1)
            wide.commit()
            rows[:] = wide.rows.reshape(rows.shape)

    def _run(self, kernel: str) -> bool:
        flag = self._call(kernel)
        if self.engine.guarded:
            self.engine.check_overflow(self.memories[0].rows)
            self.engine.prepare(self.memories[0].rows)
        return flag

    def _call(self, kernel: str) -> bool:
        with blame(self.engine.game.path):
            return run(getattr(self.engine, kernel), *self.memories)


class NumpyStepper(Stepper):
    """Rules and trees on NumPy, where `print` and a debugger work. It is the reference for the compiled path."""

    def __init__(self, engine: Engine, programs: Sequence[Program], width: int = LANES) -> None:
        super().__init__(engine, programs)
        self.width = width
        sizes = [engine.states.end, *(seat.language.fixed_registers * seat.copies for seat in engine.seats)]
        self.memories = [ArrayMemory(np.zeros((rows, width), np.int32)) for rows in sizes]

    def think(self) -> None:
        self._run("observe")
        self._evaluate()


class CompiledStepper(Stepper):
    width = LANES

    def __init__(self, engine: Engine, programs: Sequence[Program]) -> None:
        super().__init__(engine, programs)
        self._codes = [assemble(s.language, Programs.of([p]), s.copies) for s, p in zip(engine.seats, programs)]
        blocks = [allocate(engine.states.end), *(allocate(code.rows) for code in self._codes)]
        self.memories = [ArrayMemory(block) for block in blocks]
        self._addresses = [block.ctypes.data for block in blocks]
        self._noises = [kernel for kernels in engine.noise_kernels for kernel in kernels.values()]
        self._calls = []
        for machine, registers, code in zip(engine.machines, self._addresses[1:], self._codes):
            # The preamble runs at every step too, as a caller may have overridden a constant action.
            self._calls += [(machine, registers, code.code[entry:].ctypes.data) for entry in code.entries[0]]

    def think(self) -> None:
        self._run("sense")
        for noise in self._noises:
            noise(*self._addresses)
        for machine, registers, instructions in self._calls:
            machine(registers, instructions)

    def _call(self, kernel: str) -> bool:
        return getattr(self.engine.kernels, kernel)(*self._addresses)


class PlainStepper(CompiledStepper):
    """For `compiled = False`: the rules run on plain numbers in one lane, and only the strategies are compiled."""

    width = 1

    def __init__(self, engine: Engine, programs: Sequence[Program]) -> None:
        super().__init__(engine, programs)
        self.memories = [PlainMemory(memory.rows[:, :1]) for memory in self.memories]

    def state(self, lane: int = 0) -> Any:
        return self.engine.states.load(self.memories[0])

    def think(self) -> None:
        super().think()
        if self.engine.has_plain_primitives:
            self._evaluate()

    _call = Stepper._call


def stepper_for(engine: Engine, programs: Sequence[Program]) -> Stepper:
    """The fastest stepper that the game allows."""
    return (CompiledStepper if engine.game.compiled else PlainStepper)(engine, programs)
