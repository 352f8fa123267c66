"""Runs a kernel on symbolic values and writes what it did as straight-line LLVM text."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from arena.lanes.memory import Kernel, Memory, Write
from arena.lanes.operations import FLAG, FLOAT, INT, LANES, LLVM_TYPES, OPERATIONS, Kind
from arena.lanes.value import Node, Number, Value, data_as

MAX_INSTRUCTIONS = 300_000
ROW_BYTES = LANES * 4

_B, _I = LLVM_TYPES[FLAG], LLVM_TYPES[INT]
_POINTERS = f"<{LANES} x ptr>"
_EVERY_LANE = f"i32 4, {_B} splat (i1 true)"
_LANE_NUMBERS = "<" + ", ".join(f"i32 {lane}" for lane in range(LANES)) + ">"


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
        words = Node(f"add {_I} {{0}}, {_LANE_NUMBERS}", (Node(f"mul {_I} {{0}}, splat (i32 {LANES})", (index,)),))
        return Node(f"getelementptr i32, ptr {{0}}, {_I} {{1}}", (row, words))

    def _load(self, first: int, count: int, index: Any, kind: Kind) -> Number:
        address = self._address(first, index)
        if index is None:
            node = Node(f"load {LLVM_TYPES[kind]}, ptr {{0}}, align 64", (address,))
            return Value(self.loads.setdefault(first, {}).setdefault(kind, node), kind)
        call = f"call {_I} @llvm.masked.gather.v{LANES}i32.v{LANES}p0({_POINTERS} {{0}}, {_EVERY_LANE}, {_I} poison)"
        node = Node(call, (address,))
        self.gathers.setdefault(range(first, first + count), []).append(node)
        return Value(Node(OPERATIONS["bits_float"][INT].llvm, (node,)) if kind == FLOAT else node, kind)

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
            return Node(f"store {LLVM_TYPES[write.kind]} {{0}}, ptr {{1}}, align 64", (write.data, address))
        bits = Node(OPERATIONS["float_bits"][FLOAT].llvm, (write.data,)) if write.kind == FLOAT else write.data
        call = f"call void @llvm.masked.scatter.v{LANES}i32.v{LANES}p0({_I} {{0}}, {_POINTERS} {{1}}, {_EVERY_LANE})"
        return Node(call, (bits, address))


def _literal(constant: np.generic) -> str:
    if isinstance(constant, np.float32):  # LLVM spells a float as the bits of the equal double
        return f"splat (float 0x{int(np.float64(constant).view(np.uint64)):016X})"
    return f"splat ({'i1' if isinstance(constant, np.bool_) else 'i32'} {int(constant.item())})"


class Listing:
    """Instructions in an order that works. What nothing needs is left out, and what repeats is computed once."""

    def __init__(self, prefix: str) -> None:
        self.lines: list[str] = []
        self._prefix = prefix
        self._names: dict[Node, str] = {}
        self._by_text: dict[str, str] = {}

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
                names[node] = self._name(node.llvm.format(*operands))
        return names[root]

    def _name(self, text: str) -> str:
        if text.startswith(("store", "call void")):
            self.lines.append(text)
            return ""
        if text not in self._by_text:
            if len(self.lines) > MAX_INSTRUCTIONS:
                raise OverflowError(f"the rules trace to more than the limit of {MAX_INSTRUCTIONS:,} instructions")
            self._by_text[text] = f"%{self._prefix}{len(self.lines)}"
            self.lines.append(f"{self._by_text[text]} = {text}")
        return self._by_text[text]


def trace(kernel: Kernel, pointers: Sequence[str], prefix: str = "v") -> tuple[str, str]:
    """The kernel's instructions on memories that do not overlap, and the name of an i32: did its flag hold?"""
    memories = [TracedMemory(pointer) for pointer in pointers]
    with np.errstate(over="ignore"):  # a plain number too large for float32 becomes infinite
        flag = kernel(*memories)
    listing = Listing(prefix)
    for memory in memories:
        for effect in memory.effects():
            listing.add(effect)
    result = "0"
    if flag is not None:
        holds = Node(f"call i1 @llvm.vector.reduce.or.v{LANES}i1({_B} {{0}})", (data_as(flag, FLAG),))
        result = listing.add(Node("zext i1 {0} to i32", (holds,)))
    return "\n".join(listing.lines), result
