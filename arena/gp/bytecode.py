"""Turns programs into instructions for the register machine.

A subtree that repeats is computed once, and one without inputs moves to a preamble that runs once a match. The rest go
level by level from the leaves, so that neighbouring instructions seldom wait for each other. A chain such as
`2 * a + b - 3 * c` is one instruction, which holds its weights.
"""

from typing import NamedTuple

import numpy as np

from arena.gp.language import CONSTANT, Language, Tables
from arena.gp.programs import Programs
from arena.gp.subtrees import (
    BITS,
    COLUMNS,
    INPUT,
    LEVEL,
    MINUS,
    NEXT,
    OPERAND,
    PREAMBLE,
    REGISTER,
    SYMBOL,
    TERMS,
    USES,
    is_rich_in_weights,
    meanings_of,
    merge_sums,
    number_subtrees,
)
from arena.lanes.interpreter import FILL, FIRST_CASE, FIRST_TERM, HALT, INSTRUCTION_WORDS, SUM
from arena.lanes.jit import inlined, jit
from arena.lanes.tracing import ROW_BYTES

COPY = FIRST_CASE
"""The opcode that copies a number; the next copies a vector. The primitives follow, in their symbols' order."""

_FIRST_PRIMITIVE = COPY + 2
_ONE, _SIGN = np.array([1.0, -0.0], np.float32).view(np.int32).tolist()


class Bytecode(NamedTuple):
    code: np.ndarray
    """int32 (lines, INSTRUCTION_WORDS). A sum takes several lines, and any other instruction one."""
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
        meanings_of(language),
        programs.symbols,
        programs.constants.view(np.int32),
        programs.starts,
        copies * ROW_BYTES,
        code,
        entries,
        np.empty((longest, COLUMNS), np.int64),
        *np.empty((3, longest + 2), np.int64),
        np.empty(8 * longest, np.int32),
    )
    return Bytecode(code[:used], entries, registers * copies)


@jit
def _assemble(
    tables: Tables,
    meanings: np.ndarray,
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
    """Fill `code` and `entries`; the last five arrays are scratch. Returns the lines and registers used."""
    arity, register, output_registers = tables.arity, tables.register, tables.output_registers
    outputs = len(output_registers)
    at, most = 0, tables.first_free_register
    for program in range(len(starts) - 1):
        nodes = slice(starts[program], starts[program + 1])
        count = number_subtrees(arity, register, meanings, symbols[nodes], bits[nodes], subtrees, stack, buckets)
        for output in range(outputs):  # a root is computed straight into its output, if it has no register yet
            root = stack[outputs - 1 - output]
            subtrees[root, USES] += 1
            if subtrees[root, REGISTER] < 0:
                subtrees[root, REGISTER] = output_registers[output]
        if is_rich_in_weights(meanings, symbols[nodes]):
            merge_sums(meanings, subtrees, count)
        for level in range(count + 2):
            first_of_level[level] = -1
        for subtree in range(count - 1, -1, -1):  # list each level's subtrees, in their order
            level = subtrees[subtree, LEVEL] if subtrees[subtree, USES] else INPUT  # which gets no instructions
            subtrees[subtree, NEXT] = first_of_level[level]
            first_of_level[level] = subtree
        highest = PREAMBLE
        for output in range(outputs):
            highest = max(highest, subtrees[stack[output], LEVEL])
        fresh, spares = tables.first_free_register, 0
        for part in range(2):
            entries[program, part] = at
            for level in range(INPUT + 1 if part else PREAMBLE, highest + 1 if part else INPUT):
                subtree = first_of_level[level]
                while subtree >= 0:
                    symbol = subtrees[subtree, SYMBOL]
                    if subtrees[subtree, REGISTER] < 0 and spares > 0:
                        spares -= 1
                        subtrees[subtree, REGISTER] = spare[spares]
                    elif subtrees[subtree, REGISTER] < 0:
                        subtrees[subtree, REGISTER] = fresh
                        fresh += 1 + (tables.widest if part else tables.result[symbol])  # the body reuses registers
                    code[at, 1] = subtrees[subtree, REGISTER] * register_bytes
                    # Operands are freed only now, as the machine needs a result that overlaps none of them.
                    if _is_merged_sum(subtrees, subtree):
                        code[at, 0] = SUM + tables.result[symbol]
                        at, spares = _write_terms(meanings, subtrees, subtree, register_bytes, code, at, spare, spares)
                    else:
                        code[at, 0] = FILL if symbol == CONSTANT else _FIRST_PRIMITIVE + symbol - 1
                        code[at, 2] = subtrees[subtree, BITS]
                        for i in range(arity[symbol]):
                            operand = subtrees[subtree, OPERAND + i]
                            code[at, 2 + i] = subtrees[operand, REGISTER] * register_bytes
                            spares = _release(subtrees, operand, spare, spares)
                        at += 1
                    subtree = subtrees[subtree, NEXT]
            for output in range(outputs):
                root = stack[outputs - 1 - output]
                is_here = (subtrees[root, LEVEL] > PREAMBLE) == part
                if is_here and subtrees[root, REGISTER] != output_registers[output]:
                    code[at, 0] = COPY + tables.output_types[output]
                    code[at, 1] = output_registers[output] * register_bytes
                    code[at, 2] = subtrees[root, REGISTER] * register_bytes
                    at += 1
            code[at, 0] = HALT
            at += 1
        most = max(most, fresh)
    return at, most


@inlined
def _is_merged_sum(subtrees: np.ndarray, subtree: int) -> bool:
    """A sum that took in neither operand runs faster as the plain primitive."""
    left, right = subtrees[subtree, OPERAND], subtrees[subtree, OPERAND + 1]
    return subtrees[subtree, TERMS] > 0 and (subtrees[left, USES] == 0 or subtrees[right, USES] == 0)


@inlined
def _write_terms(
    meanings: np.ndarray,
    subtrees: np.ndarray,
    subtree: int,
    register_bytes: int,
    code: np.ndarray,
    at: int,
    spare: np.ndarray,
    spares: int,
) -> tuple[int, int]:
    """Finish the SUM on line `at`, last term first. Returns the next free line and the count of spare registers.

    Weighting by 1 and adding the opposite of a term to subtract it are both exact.
    """
    terms = subtrees[subtree, TERMS]
    lines = -(-(FIRST_TERM + 2 * terms) // INSTRUCTION_WORDS)
    code[at, 2], code[at, 3] = terms, lines
    for index in range(terms - 1, -1, -1):
        term, weight, sign = subtree, _ONE, 0
        if index > 0:
            sign = _SIGN if meanings[subtrees[subtree, SYMBOL]] == MINUS else 0
            term, subtree = subtrees[subtree, OPERAND + 1], subtrees[subtree, OPERAND]
        if subtrees[term, USES] == 0:  # a product that the sum took in
            weight, term = subtrees[subtrees[term, OPERAND], BITS], subtrees[term, OPERAND + 1]
        word = FIRST_TERM + 2 * index
        line, column = at + word // INSTRUCTION_WORDS, word % INSTRUCTION_WORDS
        code[line, column], code[line, column + 1] = weight ^ sign, subtrees[term, REGISTER] * register_bytes
        spares = _release(subtrees, term, spare, spares)
    return at + lines, spares


@inlined
def _release(subtrees: np.ndarray, operand: int, spare: np.ndarray, spares: int) -> int:
    """Count off one use. After its last, the body may reuse the operand's register. Returns how many are spare."""
    subtrees[operand, USES] -= 1
    spare[spares] = subtrees[operand, REGISTER]
    return spares + ((subtrees[operand, USES] == 0) & (subtrees[operand, LEVEL] > INPUT))
