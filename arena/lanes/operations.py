"""The basic operations, each as a NumPy function and as the LLVM instruction that gives the same bits.

Everything else, including the guards that make these safe, is plain Python over this table.
"""

from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

LANES = 16
"""Episodes in a row of memory. It is the same on every processor."""

WIDTH = "WIDTH"
"""Stands in LLVM text for the lanes in one vector, which are as many as suit the processor."""

OPERANDS = 4
"""The most that an instruction of a register machine takes."""


class Kind(IntEnum):
    """What a value holds. Mixed operands are raised to the later kind."""

    FLAG = 0
    INT = 1
    FLOAT = 2


FLAG, INT, FLOAT = Kind
DTYPES: dict[Kind, Any] = {FLAG: np.bool_, INT: np.int32, FLOAT: np.float32}
LLVM_TYPES = {FLAG: f"<{WIDTH} x i1>", INT: f"<{WIDTH} x i32>", FLOAT: f"<{WIDTH} x float>"}
_B, _I, _F = LLVM_TYPES.values()

DECLARATIONS = f"""
declare {_F} @llvm.sqrt.v{WIDTH}f32({_F})
declare {_F} @llvm.fabs.v{WIDTH}f32({_F})
declare {_F} @llvm.floor.v{WIDTH}f32({_F})
declare {_I} @llvm.ctpop.v{WIDTH}i32({_I})
declare {_I} @llvm.masked.gather.v{WIDTH}i32.v{WIDTH}p0(<{WIDTH} x ptr>, i32, {_B}, {_I})
declare void @llvm.masked.scatter.v{WIDTH}i32.v{WIDTH}p0({_I}, <{WIDTH} x ptr>, i32, {_B})
declare i1 @llvm.vector.reduce.or.v{WIDTH}i1({_B})
"""


class Operation(NamedTuple):
    numpy: Callable[..., Any]
    llvm: str
    result: Kind


def _binary(function: Callable[..., Any], **instructions: str) -> dict[Kind, Operation]:
    overloads = {}
    for name, instruction in instructions.items():
        kind = Kind[name]
        result = FLAG if "cmp" in instruction else kind
        overloads[kind] = Operation(function, f"{instruction} {LLVM_TYPES[kind]} {{0}}, {{1}}", result)
    return overloads


def _intrinsic(function: Callable[..., Any], name: str) -> dict[Kind, Operation]:
    return {FLOAT: Operation(function, f"call {_F} @llvm.{name}.v{WIDTH}f32({_F} {{0}})", FLOAT)}


def _conversion(instruction: str, source: Kind, target: Kind) -> Operation:
    method = "view" if instruction == "bitcast" else "astype"
    llvm = f"{instruction} {LLVM_TYPES[source]} {{0}} to {LLVM_TYPES[target]}"
    return Operation(lambda x: getattr(x, method)(DTYPES[target]), llvm, target)


def _count_bits(x: Any) -> Any:
    return np.bitwise_count(x.view(np.uint32)).astype(np.int32)


OPERATIONS: dict[str, dict[Kind, Operation]] = {
    "+": _binary(np.add, INT="add", FLOAT="fadd"),
    "-": _binary(np.subtract, INT="sub", FLOAT="fsub"),
    "*": _binary(np.multiply, INT="mul", FLOAT="fmul"),
    "/": _binary(np.divide, FLOAT="fdiv"),
    "quotient": _binary(lambda a, b: (a - np.fmod(a, b)) // b, INT="sdiv"),
    "<": _binary(np.less, INT="icmp slt", FLOAT="fcmp olt"),
    "<=": _binary(np.less_equal, INT="icmp sle", FLOAT="fcmp ole"),
    "==": _binary(np.equal, INT="icmp eq", FLOAT="fcmp oeq"),
    "!=": _binary(np.not_equal, INT="icmp ne", FLOAT="fcmp une"),
    "&": _binary(np.bitwise_and, FLAG="and", INT="and"),
    "|": _binary(np.bitwise_or, FLAG="or", INT="or"),
    "^": _binary(np.bitwise_xor, FLAG="xor", INT="xor"),
    "<<": _binary(np.left_shift, INT="shl"),
    ">>": _binary(np.right_shift, INT="ashr"),
    "negate": {FLOAT: Operation(np.negative, f"fneg {_F} {{0}}", FLOAT)},
    "abs": _intrinsic(np.abs, "fabs"),
    "sqrt": _intrinsic(np.sqrt, "sqrt"),
    "floor": _intrinsic(np.floor, "floor"),
    "count_bits": {INT: Operation(_count_bits, f"call {_I} @llvm.ctpop.v{WIDTH}i32({_I} {{0}})", INT)},
    "truncate": {FLOAT: _conversion("fptosi", FLOAT, INT)},
    "float_bits": {FLOAT: _conversion("bitcast", FLOAT, INT)},
    "bits_float": {INT: _conversion("bitcast", INT, FLOAT)},
}

SELECT = {
    kind: Operation(np.where, f"select {_B} {{0}}, {name} {{1}}, {name} {{2}}", kind)
    for kind, name in LLVM_TYPES.items()
}

WIDEN = {
    (FLAG, INT): _conversion("zext", FLAG, INT),
    (FLAG, FLOAT): _conversion("uitofp", FLAG, FLOAT),
    (INT, FLOAT): _conversion("sitofp", INT, FLOAT),
}
