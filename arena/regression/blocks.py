"""The compiled loops that run programs on cases, with a block of cases in each register."""

import numpy as np

from arena.lanes.jit import inlined, jit
from arena.lanes.memory import allocate
from arena.lanes.native import call
from arena.lanes.operations import LANES

_BLOCKS_PER_SUM = 16
"""Sums move from single to double precision this often."""


def aligned(*shape: int) -> np.ndarray:
    """Float32 zeros that start on a cache line. The last length is a multiple of LANES."""
    return allocate(int(np.prod(shape)) // LANES).view(np.float32).reshape(shape)


def in_blocks(rows: np.ndarray, width: int) -> np.ndarray:
    """(rows, cases) as (blocks, rows, width). The last case fills the last block, so padding never overflows alone."""
    blocks = aligned(-(-rows.shape[1] // width), len(rows), width)
    for number, row in enumerate(rows):
        blocks[:, number] = np.append(row, row[-1:].repeat(-len(row) % width)).reshape(-1, width)
    return blocks


@inlined
def _load(inputs: np.ndarray, block: int, registers: np.ndarray) -> None:
    for register in range(inputs.shape[1]):
        for case in range(inputs.shape[2]):
            registers[register, case] = inputs[block, register, case]


@inlined
def _run(machine: int, code: np.ndarray, entries: np.ndarray, program: int, registers: np.ndarray) -> None:
    for part in range(2):
        call(machine, registers.ctypes.data, np.intp(code.ctypes.data) + entries[program, part] * code.strides[0], 0)


@jit
def add_up(
    machine: int,
    kernel: int,
    code: np.ndarray,
    entries: np.ndarray,
    inputs: np.ndarray,
    cases: np.ndarray,
    registers: np.ndarray,
    sums: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Add to `totals` (programs, sums) what `kernel` gathers from each program's outputs.

    `sums` (group, sums, LANES) is scratch that begins and ends as zeros. A group of programs shares each loaded block.
    """
    outputs = np.intp(registers.ctypes.data) + inputs.shape[1] * registers.strides[0]
    for first in range(0, len(entries), len(sums)):
        group = min(len(sums), len(entries) - first)
        for block in range(len(inputs)):
            _load(inputs, block, registers)
            wanted = np.intp(cases.ctypes.data) + block * cases.strides[0]
            for member in range(group):
                _run(machine, code, entries, first + member, registers)
                call(kernel, outputs, wanted, np.intp(sums.ctypes.data) + member * sums.strides[0])
            if (block + 1) % _BLOCKS_PER_SUM == 0 or block + 1 == len(inputs):
                for member in range(group):
                    for number in range(sums.shape[1]):
                        total = 0.0
                        for lane in range(LANES):
                            total += sums[member, number, lane]
                        for lane in range(LANES):
                            sums[member, number, lane] = 0
                        totals[first + member, number] += total


@jit
def answer(
    machine: int,
    code: np.ndarray,
    entries: np.ndarray,
    inputs: np.ndarray,
    readouts: np.ndarray,
    registers: np.ndarray,
    scratch: np.ndarray,
    answers: np.ndarray,
) -> None:
    """Fill `answers` (programs, blocks, width) with each program's only score, or else the number of its highest.

    An answer is NaN if a score is not finite. `scratch` has two rows.
    """
    width = inputs.shape[2]
    for block in range(len(inputs)):
        _load(inputs, block, registers)
        for program in range(len(entries)):
            _run(machine, code, entries, program, registers)
            for score in range(readouts.shape[1]):
                intercept = readouts[program, score, 0]
                for case in range(width):
                    scratch[0, case] = intercept
                for tree in range(readouts.shape[2] - 1):
                    coefficient, output = readouts[program, score, 1 + tree], inputs.shape[1] + tree
                    for case in range(width if coefficient != 0 else 0):
                        scratch[0, case] += coefficient * registers[output, case]
                if score == 0:
                    keep = np.float32(readouts.shape[1] == 1)
                    for case in range(width):
                        scratch[1, case] = scratch[0, case]
                        answers[program, block, case] = scratch[0, case] * keep
                    continue
                for case in range(width):
                    value, best, chosen = scratch[0, case], scratch[1, case], answers[program, block, case]
                    chosen += (np.float32(score) - chosen) * np.float32(value > best)
                    answers[program, block, case] = chosen + (value - value)
                    scratch[1, case] = max(value, best)
