"""A program as a table of its distinct subtrees, with its weighted sums marked. The assembler works from this."""

import numpy as np

from arena.gp import primitives
from arena.gp.language import CONSTANT, Language
from arena.lanes.jit import inlined
from arena.lanes.operations import OPERANDS

# The columns of the table. TERMS is 0 until `merge_sums` counts them; NEXT is for the assembler's lists.
SYMBOL, BITS, LEVEL, USES, REGISTER, TERMS, NEXT, OPERAND = range(8)
COLUMNS = OPERAND + OPERANDS

PREAMBLE, INPUT = 0, 1
"""The lowest levels: subtrees that read no input, and inputs. Any other subtree is one above its highest operand."""

_MOST_NODES_PER_WEIGHT = 16

OTHER, PLUS, MINUS, TIMES, X_PART, Y_PART = range(6)
_MEANINGS = {
    primitives.add: PLUS,
    primitives.vector_add: PLUS,
    primitives.subtract: MINUS,
    primitives.vector_subtract: MINUS,
    primitives.multiply: TIMES,
    primitives.vector_scale: TIMES,
    primitives.vector_x: X_PART,
    primitives.vector_y: Y_PART,
}


def meanings_of(language: Language) -> np.ndarray:
    """What each symbol does, as far as the assembler cares. It goes by functions, as a game may reuse a name."""
    meanings = np.full(len(language.types), OTHER)
    meanings[1 : language.first_input] = [_MEANINGS.get(p.function, OTHER) for p in language.primitives]
    return meanings


@inlined
def number_subtrees(
    arity: np.ndarray,
    register: np.ndarray,
    meanings: np.ndarray,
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
        symbol, level = symbols[node], PREAMBLE
        digest = symbol * 7919 + bits[node]
        for i in range(arity[symbol]):
            depth -= 1
            subtrees[count, OPERAND + i] = stack[depth]
            level = max(level, subtrees[stack[depth], LEVEL])
            digest = digest * 1021 + stack[depth]
        slot = (digest * 0x2545F4914F6CDD1D >> 40) & (slots - 1)
        while buckets[slot] >= 0:
            seen = buckets[slot]
            same = subtrees[seen, SYMBOL] == symbol and subtrees[seen, BITS] == bits[node]
            for i in range(arity[symbol]):
                same = same and subtrees[seen, OPERAND + i] == subtrees[count, OPERAND + i]
            if same:
                break
            slot = (slot + 1) & (slots - 1)
        if buckets[slot] < 0:
            buckets[slot] = count
            subtrees[count, SYMBOL], subtrees[count, BITS] = symbol, bits[node]
            subtrees[count, LEVEL] = level + (level > PREAMBLE or register[symbol] >= 0)
            subtrees[count, REGISTER], subtrees[count, USES], subtrees[count, TERMS] = register[symbol], 0, 0
            if meanings[symbol] >= X_PART and level == INPUT:  # each part of an input is in a register already
                subtrees[count, LEVEL] = INPUT
                subtrees[count, REGISTER] = subtrees[stack[depth], REGISTER] + (meanings[symbol] == Y_PART)
            for i in range(arity[symbol]):
                subtrees[subtrees[count, OPERAND + i], USES] += 1
            count += 1
        stack[depth] = buckets[slot]
        depth += 1
    return count


@inlined
def is_rich_in_weights(meanings: np.ndarray, symbols: np.ndarray) -> bool:
    """Whether merging a program's sums is worth the time. In most random trees it costs more than it saves."""
    weights = 0
    for node in range(len(symbols) - 1):
        weights += (meanings[symbols[node]] == TIMES) & (symbols[node + 1] == CONSTANT)
    return weights * _MOST_NODES_PER_WEIGHT >= len(symbols)


@inlined
def merge_sums(meanings: np.ndarray, subtrees: np.ndarray, count: int) -> None:
    """Let each addition or subtraction take in the sum on its left, and products with a constant on either side.

    It takes only what nothing else uses, and leaves that with no uses. A product's weight becomes its first operand.
    A sum on the right stays apart, as adding its terms one by one would round differently.
    """
    for subtree in range(count):
        meaning = meanings[subtrees[subtree, SYMBOL]]
        if meaning != PLUS and meaning != MINUS:
            continue
        subtrees[subtree, TERMS] = 2
        for side in range(2):
            part = subtrees[subtree, OPERAND + side]
            if subtrees[part, USES] > 1 or subtrees[part, LEVEL] <= INPUT:
                continue
            if side == 0 and subtrees[part, TERMS] > 0:
                subtrees[subtree, TERMS] = subtrees[part, TERMS] + 1
                subtrees[part, USES] = 0
            elif meanings[subtrees[part, SYMBOL]] == TIMES:
                weight, value = subtrees[part, OPERAND], subtrees[part, OPERAND + 1]
                if subtrees[value, SYMBOL] == CONSTANT:
                    weight, value = value, weight
                if subtrees[weight, SYMBOL] == CONSTANT:
                    subtrees[part, OPERAND], subtrees[part, OPERAND + 1] = weight, value
                    subtrees[part, USES] = 0
                    subtrees[weight, USES] -= 1
