"""Turns programs into instructions for the register machine.

A subtree that repeats is computed once, and one without inputs moves to a preamble that runs once a match.
"""

from typing import NamedTuple

import numpy as np

from arena.gp.language import CONSTANT, Language, Tables
from arena.gp.programs import Programs
from arena.lanes.jit import jit
from arena.lanes.native import FILL, FIRST_CASE, HALT, INSTRUCTION_WORDS, OPERANDS
from arena.lanes.tracing import ROW_BYTES

COPY = FIRST_CASE
"""The opcode that copies a number; the next copies a vector. The primitives follow, in their symbols' order."""

_FIRST_PRIMITIVE = COPY + 2
# Columns of the table of distinct subtrees; the operands follow.
_SYMBOL, _BITS, _VARIES, _LAST_USE, _REGISTER, _OPERAND = range(6)


class Bytecode(NamedTuple):
    code: np.ndarray
    """int32 (instructions, INSTRUCTION_WORDS)."""
    entries: np.ndarray
    """int64 (programs, 2): where each program's preamble and body begin. Both end in HALT."""
    rows: int
    """The rows of memory that the hungriest program needs."""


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
        np.empty(longest, np.int64),
        np.empty(longest, np.int64),
        np.empty(4 * longest, np.int32),
    )
    return Bytecode(code[:used], entries, registers * copies)


@jit
def _number_subtrees(
    arity: np.ndarray,
    register: np.ndarray,
    symbols: np.ndarray,
    bits: np.ndarray,
    begin: int,
    end: int,
    subtrees: np.ndarray,
    stack: np.ndarray,
    buckets: np.ndarray,
) -> int:
    """List one program's distinct subtrees, operands first, and count them. `stack` is left holding its roots."""
    slots = 2
    while slots < 2 * (end - begin):
        slots *= 2
    for slot in range(slots):
        buckets[slot] = -1
    count = depth = 0
    for node in range(end - 1, begin - 1, -1):
        symbol = symbols[node]
        varies = 1 if register[symbol] >= 0 else 0
        digest = symbol * 7919 + bits[node]
        for i in range(arity[symbol]):
            depth -= 1
            subtrees[count, _OPERAND + i] = stack[depth]
            varies |= subtrees[stack[depth], _VARIES]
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
            subtrees[count, _SYMBOL] = symbol
            subtrees[count, _BITS] = bits[node]
            subtrees[count, _VARIES] = varies
            subtrees[count, _REGISTER] = register[symbol]
            for i in range(arity[symbol]):
                subtrees[subtrees[count, _OPERAND + i], _LAST_USE] = count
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
    buckets: np.ndarray,
) -> tuple[int, int]:
    """Fill `code` and `entries`; the last four arrays are scratch. Returns the instructions and registers used."""
    arity, register, output_registers = tables.arity, tables.register, tables.output_registers
    outputs = len(output_registers)
    at, most = 0, tables.first_free_register
    for program in range(len(starts) - 1):
        begin, end = starts[program], starts[program + 1]
        count = _number_subtrees(arity, register, symbols, bits, begin, end, subtrees, stack, buckets)
        for output in range(outputs):  # a root is computed straight into its output, if it has no register yet
            root = stack[outputs - 1 - output]
            subtrees[root, _LAST_USE] = count
            if subtrees[root, _REGISTER] < 0:
                subtrees[root, _REGISTER] = output_registers[output]
        fresh, spares = tables.first_free_register, 0
        for varies in range(2):
            entries[program, varies] = at
            for subtree in range(count):
                symbol = subtrees[subtree, _SYMBOL]
                if subtrees[subtree, _VARIES] != varies or register[symbol] >= 0:
                    continue
                if subtrees[subtree, _REGISTER] < 0 and spares > 0:
                    spares -= 1
                    subtrees[subtree, _REGISTER] = spare[spares]
                elif subtrees[subtree, _REGISTER] < 0:
                    subtrees[subtree, _REGISTER] = fresh
                    fresh += 2 if varies else 1 + tables.result[symbol]  # a reused one must have room for a vector
                code[at, 0] = FILL if symbol == CONSTANT else _FIRST_PRIMITIVE + symbol - 1
                code[at, 1] = subtrees[subtree, _REGISTER] * register_bytes
                code[at, 2] = subtrees[subtree, _BITS]
                # Operands are freed only now, as the machine needs a result that overlaps none of them.
                for i in range(arity[symbol]):
                    operand = subtrees[subtree, _OPERAND + i]
                    code[at, 2 + i] = subtrees[operand, _REGISTER] * register_bytes
                    is_temporary = subtrees[operand, _VARIES] == 1 and register[subtrees[operand, _SYMBOL]] < 0
                    if is_temporary and subtrees[operand, _LAST_USE] == subtree:
                        subtrees[operand, _LAST_USE] = -1
                        spare[spares] = subtrees[operand, _REGISTER]
                        spares += 1
                at += 1
            for output in range(outputs):
                root = stack[outputs - 1 - output]
                if subtrees[root, _VARIES] == varies and subtrees[root, _REGISTER] != output_registers[output]:
                    code[at, 0] = COPY + tables.output_types[output]
                    code[at, 1] = output_registers[output] * register_bytes
                    code[at, 2] = subtrees[root, _REGISTER] * register_bytes
                    at += 1
            code[at, 0] = HALT
            at += 1
        most = max(most, fresh)
    return at, most
