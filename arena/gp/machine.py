"""The register machine that runs bytecode, generated from the primitives. Nothing is compiled per program.

A register is `copies` rows of lanes, which lets one instruction serve all of a team's players.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from arena.gp.bytecode import Bytecode, assemble
from arena.gp.language import Language
from arena.gp.primitives import NUMBER, TYPE_NAMES, VECTOR, Primitive
from arena.gp.programs import Programs
from arena.lanes.interpreter import compile_interpreter
from arena.lanes.jit import jit
from arena.lanes.memory import Kernel, Memory, allocate
from arena.lanes.native import Native, call
from arena.lanes.operations import FLOAT, LANES
from arena.lanes.value import Number
from arena.lanes.vec import Vec

_BATCH_COPIES = 4


def read_register(memory: Memory, row: int, type_: int, copies: int) -> Number:
    return (
        Vec(memory.read(row, FLOAT), memory.read(row + copies, FLOAT)) if type_ == VECTOR else memory.read(row, FLOAT)
    )


def write_register(memory: Memory, row: int, value: Number, copies: int) -> None:
    if isinstance(value, Vec):
        memory.write(row, value.x, FLOAT)
        memory.write(row + copies, value.y, FLOAT)
    else:
        memory.write(row, value, FLOAT)


def _case(function: Callable[..., Number], arguments: tuple[int, ...], result: int, copies: int) -> Kernel:
    def kernel(target: Memory, *operands: Memory) -> None:
        value = function(*[read_register(memory, 0, type_, copies) for memory, type_ in zip(operands, arguments)])
        if isinstance(value, Vec) != result:
            raise TypeError(f"the primitive {function.__name__} is annotated to return a {TYPE_NAMES[result]}")
        write_register(target, 0, value, copies)

    return kernel


@lru_cache(maxsize=32)
def build_machine(primitives: tuple[Primitive, ...], copies: int) -> Native:
    copy_cases = [_case(lambda value: value, (type_,), type_, copies) for type_ in (NUMBER, VECTOR)]
    cases = [_case(p.function, p.arguments, p.result, copies) for p in primitives]
    return compile_interpreter(copy_cases + cases, copies)


def run_programs(language: Language, programs: Programs, inputs: np.ndarray) -> np.ndarray:
    """Every program on every case. Inputs are (registers, cases), and the result is (programs, registers, cases)."""
    machine = build_machine(language.primitives, _BATCH_COPIES)
    bytecode = assemble(language, programs, _BATCH_COPIES)
    first_output = next(iter(language.output_registers.values()))
    if len(inputs) != first_output:
        raise ValueError(f"expected {first_output} rows of inputs, got {len(inputs)}")
    outputs = np.empty((len(programs), language.fixed_registers - first_output, inputs.shape[1]), np.float32)
    registers = allocate(bytecode.rows).view(np.float32).reshape(-1, _BATCH_COPIES * LANES)
    _run_programs(machine.address, bytecode, np.ascontiguousarray(inputs, np.float32), registers, outputs)
    return outputs


@jit
def _run_programs(
    machine: int, bytecode: Bytecode, inputs: np.ndarray, registers: np.ndarray, outputs: np.ndarray
) -> None:
    """Fill `outputs`, a register's worth of cases at a time."""
    code, stride = bytecode.code.ctypes.data, bytecode.code.strides[0]
    for begin in range(0, inputs.shape[1], registers.shape[1]):
        cases = min(registers.shape[1], inputs.shape[1] - begin)
        for register in range(len(inputs)):
            for case in range(cases):
                registers[register, case] = inputs[register, begin + case]
        for program in range(len(outputs)):
            for part in range(2):
                call(machine, registers.ctypes.data, np.intp(code) + bytecode.entries[program, part] * stride, 0)
            for register in range(outputs.shape[1]):
                for case in range(cases):
                    outputs[program, register, begin + case] = registers[len(inputs) + register, case]
