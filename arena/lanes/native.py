"""Compiles traced kernels to machine code, and calls that code from Python and from numba."""

import ctypes
from functools import cache
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import config, types
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import intrinsic

from arena.lanes.memory import Kernel
from arena.lanes.operations import DECLARATIONS, LANES, WIDTH
from arena.lanes.tracing import LANE_NUMBERS, trace

_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_size_t, ctypes.c_size_t, ctypes.c_size_t)
_ALIGNED_SPILLS = '"frame-pointer"="all"'
"""Without a frame pointer LLVM cannot align the stack for vectors, and spills to it straddle cache lines."""


class Native:
    """The compiled `@run` of some LLVM text, a function of three addresses. Keep it while `address` is in use."""

    def __init__(self, functions: str) -> None:
        lane_numbers = f"<{', '.join(f'i32 {lane}' for lane in range(vector_width()))}>"
        source = (DECLARATIONS + functions).replace(WIDTH, str(vector_width())).replace(LANE_NUMBERS, lane_numbers)
        with global_compiler_lock:  # LLVM's context is shared with numba
            self._jit = llvm.create_mcjit_compiler(llvm.parse_assembly(source), _target_machine())
            self._jit.finalize_object()
            self.address: int = self._jit.get_function_address("run")
        self._function = _SIGNATURE(self.address)

    def __call__(self, first: int, second: int = 0, third: int = 0) -> bool:
        return bool(self._function(first, second, third))


@cache
def _features() -> str:
    """Those of the processor that numba compiles for."""
    if config.CPU_FEATURES is not None:
        return config.CPU_FEATURES
    return "" if config.CPU_NAME else llvm.get_host_cpu_features().flatten()


def vector_width() -> int:
    """A row that needs two registers goes a half at a time: the code is half as long, and spills less."""
    return LANES if "+avx512f" in _features() else LANES // 2


def _target_machine() -> Any:
    """A new one each time, as the JIT takes it over."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu=config.CPU_NAME or llvm.get_host_cpu_name(), features=_features(), opt=1, jit=True
    )


def compile_kernel(kernel: Kernel) -> Native:
    """Compile a kernel of three memories, to be called with their addresses."""
    pointers = ["%first", "%second", "%third"]
    return _compile(kernel, pointers, ", ".join(f"ptr noalias {pointer}" for pointer in pointers), [])


def compile_table_kernel(kernel: Kernel, memories: int) -> Native:
    """Compile a kernel of any number of memories, to be called with the address of a table of their addresses."""
    pointers, loads = [f"%memory{index}." for index in range(memories)], []
    for index, pointer in enumerate(pointers):
        loads.append(f"%entry{index} = getelementptr ptr, ptr %table, i64 {index}")
        loads.append(f"{pointer} = load ptr, ptr %entry{index}")
    return _compile(kernel, pointers, "ptr %table, ptr %second, ptr %third", loads)


def _compile(kernel: Kernel, pointers: list[str], entry_parameters: str, entry_lines: list[str]) -> Native:
    """The entry's parameters and first lines must define `pointers`."""
    body, flag = trace(kernel, pointers)
    parameters = ", ".join(f"ptr noalias {pointer}" for pointer in pointers)
    calls, any_flag = [], "0"
    for lane in range(0, LANES, vector_width()):
        calls += [f"{pointer}{lane} = getelementptr i32, ptr {pointer}, i64 {lane}" for pointer in pointers]
        calls.append(f"%flag{lane} = call i32 @vector({', '.join(f'ptr {pointer}{lane}' for pointer in pointers)})")
        calls.append(f"%any{lane} = or i32 {any_flag}, %flag{lane}")
        any_flag = f"%any{lane}"
    return Native(
        define("vector", parameters, [body, f"ret i32 {flag}"], _ALIGNED_SPILLS)
        + define("run", entry_parameters, [*entry_lines, *calls, f"ret i32 {any_flag}"])
    )


def define(name: str, parameters: str, lines: list[str], attributes: str = "") -> str:
    return "\n".join([f"define i32 @{name}({parameters}) nounwind {attributes} align 64 {{", "entry:", *lines, "}\n"])


@intrinsic
def call(context: Any, address: Any, first: Any, second: Any, third: Any) -> Any:
    """In numba code, call a `Native` by its address. The caller's cached code then holds nothing of any game."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        target, *addresses = arguments
        function = ir.FunctionType(ir.IntType(32), [target.type] * 3)
        return builder.call(builder.inttoptr(target, function.as_pointer()), addresses)

    return types.int32(types.intp, types.intp, types.intp, types.intp), generate
