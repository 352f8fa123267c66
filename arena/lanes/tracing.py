"""Runs a kernel on symbolic values and writes what it did as straight-line LLVM text."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, zip_longest
from operator import itemgetter
from typing import Any

import numpy as np

from arena.lanes.memory import Kernel, Memory, Write
from arena.lanes.operations import FLAG, FLOAT, INT, LANES, LLVM_TYPES, OPERATIONS, WIDTH, Kind
from arena.lanes.value import Node, Number, Value, data_as

MAX_INSTRUCTIONS = 300_000
ROW_BYTES = LANES * 4
LANE_NUMBERS = "LANE_NUMBERS"
"""Stands for the vector 0, 1, 2, ..., whose length depends on the processor."""
PREFIX = "traced."
"""How the name of every traced value begins."""

_B, _I = LLVM_TYPES[FLAG], LLVM_TYPES[INT]
_POINTERS = f"<{WIDTH} x ptr>"
_EVERY_LANE = f"i32 4, {_B} splat (i1 true)"

# A rough model of a processor. It only orders the instructions, and so changes no result.
_CYCLES = {"sqrt": 15, "fdiv": 11, "load": 4, "fadd": 3, "fsub": 3, "mul": 3, "floor": 3, "sitofp": 3}
_PER_CYCLE, _LONGEST_WAIT = 3.5, 100


class TracedMemory(Memory):
    """The rows behind an LLVM pointer."""

    def __init__(self, pointer: str) -> None:
        super().__init__()
        self.pointer = pointer
        self.loads: dict[int, dict[Kind, Node]] = {}
        self.gathers: dict[range, list[Node]] = {}

    def _address(self, first: int, index: Any) -> Node:
        row = Node(f"getelementptr i8, ptr {self.pointer}, i64 {first * ROW_BYTES}")
        if index is None:
            return row
        words = Node(f"add {_I} {{0}}, {LANE_NUMBERS}", (Node(f"mul {_I} {{0}}, splat (i32 {LANES})", (index,)),))
        return Node(f"getelementptr i32, ptr {{0}}, {_I} {{1}}", (row, words))

    def _load(self, first: int, count: int, index: Any, kind: Kind) -> Number:
        address = self._address(first, index)
        if index is None:
            node = Node(f"load {LLVM_TYPES[kind]}, ptr {{0}}, align 32", (address,))
            return Value(self.loads.setdefault(first, {}).setdefault(kind, node), kind)
        call = f"call {_I} @llvm.masked.gather.v{WIDTH}i32.v{WIDTH}p0({_POINTERS} {{0}}, {_EVERY_LANE}, {_I} poison)"
        node = Node(call, (address,))
        self.gathers.setdefault(range(first, first + count), []).append(node)
        return Value(Node(OPERATIONS["bits_float"][INT].llvm, (node,)) if kind == FLOAT else node, kind)

    def holds(self, row: int, value: Number) -> bool:
        return type(value) is Value and value.data is self.loads.get(row, {}).get(value.kind, row)

    def effects(self) -> Iterator[Node]:
        """The writes in order, each after the reads that it would spoil."""
        for write in self.writes:
            for row in range(write.first, write.first + write.rows):
                yield from self.loads.pop(row, {}).values()
            for rows in [rows for rows in self.gathers if write.first in rows]:
                yield from self.gathers.pop(rows)
            yield self._store(write)

    def _store(self, write: Write) -> Node:
        address = self._address(write.first, write.lane_rows)
        if write.lane_rows is None:
            # Volatile, or LLVM would write "keep the old value unless..." as a masked store, which AMD runs slowly.
            store = f"store volatile {LLVM_TYPES[write.kind]} {{0}}, ptr {{1}}, align 32"
            return Node(store, (write.data, address))
        bits = Node(OPERATIONS["float_bits"][FLOAT].llvm, (write.data,)) if write.kind == FLOAT else write.data
        call = f"call void @llvm.masked.scatter.v{WIDTH}i32.v{WIDTH}p0({_I} {{0}}, {_POINTERS} {{1}}, {_EVERY_LANE})"
        return Node(call, (bits, address))


def _literal(constant: np.float32 | np.int32 | np.bool_) -> str:
    if isinstance(constant, np.float32):  # LLVM spells a float as the bits of the equal double
        return f"splat (float 0x{int(np.float64(constant).view(np.uint64)):016X})"
    return f"splat ({'i1' if isinstance(constant, np.bool_) else 'i32'} {int(constant)})"


class Listing:
    """Instructions in an order that runs well. What nothing needs is left out, and what repeats is computed once."""

    def __init__(self) -> None:
        self._lines: list[tuple[float, str]] = []  # each with the cycle in which it could start
        self._names: dict[Node, str] = {}
        self._by_text: dict[str, str] = {}
        self._ready: dict[str, float] = {}
        self._memory_settled = 0.0

    def add(self, root: Node) -> str:
        """List `root` after all that it needs, and return the name of its result."""
        names, stack = self._names, [root]
        while stack:  # not recursive: a long chain of rules is deeper than Python's stack
            node = stack[-1]
            if node in names:
                stack.pop()
            elif waiting := [x for x in node.operands if type(x) is Node and x not in names]:
                stack += reversed(waiting)
            else:
                operands = [names[x] if type(x) is Node else _literal(x) for x in node.operands]
                names[node] = self._name(node.llvm, operands)
        return names[root]

    def text(self) -> str:
        """Chains of slow instructions are woven together, as a processor looks only a short way ahead for work."""
        return "\n".join(line for _, line in sorted(self._lines, key=itemgetter(0)))

    def _name(self, llvm: str, operands: list[str]) -> str:
        text = llvm.format(*operands)
        if text in self._by_text:
            return self._by_text[text]
        if len(self._lines) > MAX_INSTRUCTIONS:
            raise OverflowError(f"the rules trace to more than the limit of {MAX_INSTRUCTIONS:,} instructions")
        start = turn = len(self._lines) / _PER_CYCLE
        for operand in operands:
            if (ready := self._ready.get(operand, 0)) > start:
                start = min(ready, turn + _LONGEST_WAIT)
        is_write = text.startswith(("store", "call void"))
        if is_write or "gather" in llvm:  # a write stays behind all earlier reads and writes
            start = self._memory_settled = max(start, self._memory_settled)
        if is_write:
            self._lines.append((start, text))
            return ""
        name = self._by_text[text] = f"%{PREFIX}{len(self._lines)}"
        self._ready[name] = start + _cycles(llvm)
        self._lines.append((start, f"{name} = {text}"))
        return name


@lru_cache(maxsize=256)
def _cycles(llvm: str) -> int:
    return next((cycles for word, cycles in _CYCLES.items() if word in llvm), 1)


def trace(kernel: Kernel, pointers: Sequence[str]) -> tuple[str, str]:
    """The kernel's instructions on memories that do not overlap, and the name of an i32: did its flag hold?"""
    memories = [TracedMemory(pointer) for pointer in pointers]
    with np.errstate(over="ignore"):  # a plain number too large for float32 becomes infinite
        flag = kernel(*memories)
    listing = Listing()
    # The memories take turns, as the two seats' senses are made of the same values, which can then stay in registers.
    for effect in filter(None, chain.from_iterable(zip_longest(*(memory.effects() for memory in memories)))):
        listing.add(effect)
    result = "0"
    if flag is not None:
        holds = Node(f"call i1 @llvm.vector.reduce.or.v{WIDTH}i1({_B} {{0}})", (data_as(flag, FLAG),))
        result = listing.add(Node("zext i1 {0} to i32", (holds,)))
    return listing.text(), result
