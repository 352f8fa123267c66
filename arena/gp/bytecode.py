"""Turns programs into instructions for the register machine.

A subtree that repeats is computed once, and one without inputs moves to a preamble that runs once a match. The rest go
level by level from the leaves, so that neighbouring instructions seldom wait for each other.
"""

from typing import NamedTuple

import numpy as np

from arena.gp.language import CONSTANT, Language, Tables
from arena.gp.programs import Programs
from arena.lanes.interpreter import FILL, FIRST_CASE, HALT, INSTRUCTION_WORDS
from arena.lanes.jit import jit
from arena.lanes.operations import OPERANDS
from arena.lanes.tracing import ROW_BYTES

COPY = FIRST_CASE
"""The opcode that copies a number; the next copies a vector. The primitives follow, in their symbols' order."""

_FIRST_PRIMITIVE = COPY + 2
# Columns of the table of distinct subtrees; the operands follow.
_SYMBOL, _BITS, _LEVEL, _USES, _REGISTER, _NEXT, _OPERAND = range(7)
_PREAMBLE, _INPUT = 0, 1  # the lowest levels


class Bytecode(NamedTuple):
    code: np.ndarray
    """int32 (instructions, INSTRUCTION_WORDS)."""
    entries: np.ndarray
    """int64 (programs, 2): where each program's preamble and body begin. Both end in HALT."""
    rows: int
    """The rows of memory that the hungriest program needs."""

    def addresses(self) -> np.ndarray:
        """`entries` as the machine takes them. They hold for as long as this bytecode is kept."""
        return self.code.ctypes.data + self.entries * self.code.strides[0]


def assemble(language: Language, programs: Programs, copies: int) -> Bytecode:
    """Bytecode for a machine whose registers are `copies` rows each."""
    code = np.empty((len(programs.symbols) + len(programs) * (2 + len(language.outputs)), INSTRUCTION_WORDS), np.int32)
    entries = np.empty((len(programs), 2), np.int64)
    longest = int(programs.sizes.max(initial=1))
    used, registers = _assemble(
        language.tables,
        programs.symbols,
        programs.constants.view(np.int32),
        programs.starts,
        copies * ROW_BYTES,
        code,
        entries,
        np.empty((longest, _OPERAND + OPERANDS), np.int64),
        *np.empty((3, longest + 2), np.int64),
        np.empty(8 * longest, np.int32),
    )
    return Bytecode(code[:used], entries, registers * copies)


@jit
def _number_subtrees(
    arity: np.ndarray,
    register: np.ndarray,
    symbols: np.ndarray,
    bits: np.ndarray,
    subtrees: np.ndarray,
    stack: np.ndarray,
    buckets: np.ndarray,
) -> int:
    """List one program's distinct subtrees, operands first, and count them. `stack` is left holding its roots."""
    slots = 4
    while slots < 4 * len(symbols):
        slots *= 2
    for slot in range(slots):
        buckets[slot] = -1
    count = depth = 0
    for node in range(len(symbols) - 1, -1, -1):
        symbol, level = symbols[node], _PREAMBLE
        digest = symbol * 7919 + bits[node]
        for i in range(arity[symbol]):
            depth -= 1
            subtrees[count, _OPERAND + i] = stack[depth]
            level = max(level, subtrees[stack[depth], _LEVEL])
            digest = digest * 1021 + stack[depth]
        slot = (digest * 0x2545F4914F6CDD1D >> 40) & (slots - 1)
        while buckets[slot] >= 0:
            seen = buckets[slot]
            same = subtrees[seen, _SYMBOL] == symbol and subtrees[seen, _BITS] == bits[node]
            for i in range(arity[symbol]):
                same = same and subtrees[seen, _OPERAND + i] == subtrees[count, _OPERAND + i]
            if same:
                break
            slot = (slot + 1) & (slots - 1)
        if buckets[slot] < 0:
            buckets[slot] = count
            subtrees[count, _SYMBOL], subtrees[count, _BITS] = symbol, bits[node]
            subtrees[count, _LEVEL] = level + (level > _PREAMBLE or register[symbol] >= 0)
            subtrees[count, _REGISTER], subtrees[count, _USES] = register[symbol], 0
            for i in range(arity[symbol]):
                subtrees[subtrees[count, _OPERAND + i], _USES] += 1
            count += 1
        stack[depth] = buckets[slot]
        depth += 1
    return count


@jit
def _assemble(
    tables: Tables,
    symbols: np.ndarray,
    bits: np.ndarray,
    starts: np.ndarray,
    register_bytes: int,
    code: np.ndarray,
    entries: np.ndarray,
    subtrees: np.ndarray,
    stack: np.ndarray,
    spare: np.ndarray,
    first_of_level: np.ndarray,
    buckets: np.ndarray,
) -> tuple[int, int]:
    """Fill `code` and `entries`; the last five arrays are scratch. Returns the instructions and registers used."""
    arity, output_registers = tables.arity, tables.output_registers
    outputs = len(output_registers)
    at, most = 0, tables.first_free_register
    for program in range(len(starts) - 1):
        nodes = slice(starts[program], starts[program + 1])
        count = _number_subtrees(arity, tables.register, symbols[nodes], bits[nodes], subtrees, stack, buckets)
        for level in range(count + 2):
            first_of_level[level] = -1
        for subtree in range(count - 1, -1, -1):  # chain each level's subtrees, in their order
            subtrees[subtree, _NEXT] = first_of_level[subtrees[subtree, _LEVEL]]
            first_of_level[subtrees[subtree, _LEVEL]] = subtree
        for output in range(outputs):  # a root is computed straight into its output, if it has no register yet
            root = stack[outputs - 1 - output]
            subtrees[root, _USES] += 1
            if subtrees[root, _REGISTER] < 0:
                subtrees[root, _REGISTER] = output_registers[output]
        fresh, spares = tables.first_free_register, 0
        for part in range(2):
            entries[program, part] = at
            level = _INPUT + 1 if part else _PREAMBLE
            subtree = first_of_level[level]
            while subtree >= 0:
                symbol = subtrees[subtree, _SYMBOL]
                if subtrees[subtree, _REGISTER] < 0 and spares > 0:
                    spares -= 1
                    subtrees[subtree, _REGISTER] = spare[spares]
                elif subtrees[subtree, _REGISTER] < 0:
                    subtrees[subtree, _REGISTER] = fresh
                    fresh += 1 + (tables.widest if part else tables.result[symbol])  # the body reuses its registers
                code[at, 0] = FILL if symbol == CONSTANT else _FIRST_PRIMITIVE + symbol - 1
                code[at, 1] = subtrees[subtree, _REGISTER] * register_bytes
                code[at, 2] = subtrees[subtree, _BITS]
                # Operands are freed only now, as the machine needs a result that overlaps none of them.
                for i in range(arity[symbol]):
                    operand = subtrees[subtree, _OPERAND + i]
                    code[at, 2 + i] = subtrees[operand, _REGISTER] * register_bytes
                    subtrees[operand, _USES] -= 1
                    spare[spares] = subtrees[operand, _REGISTER]
                    spares += (subtrees[operand, _USES] == 0) & (subtrees[operand, _LEVEL] > _INPUT)
                at += 1
                subtree = subtrees[subtree, _NEXT]
                if subtree < 0 and part:
                    level += 1
                    subtree = first_of_level[level]
            for output in range(outputs):
                root = stack[outputs - 1 - output]
                is_here = (subtrees[root, _LEVEL] > _PREAMBLE) == part
                if is_here and subtrees[root, _REGISTER] != output_registers[output]:
                    code[at, 0] = COPY + tables.output_types[output]
                    code[at, 1] = output_registers[output] * register_bytes
                    code[at, 2] = subtrees[root, _REGISTER] * register_bytes
                    at += 1
            code[at, 0] = HALT
            at += 1
        most = max(most, fresh)
    return at, most
