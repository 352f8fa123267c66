"""Compiles traced kernels to machine code, and calls that code from Python and from numba."""

import ctypes
from collections.abc import Sequence
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import config, types
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import intrinsic

from arena.lanes.memory import Kernel
from arena.lanes.operations import DECLARATIONS, INT, LANES, LLVM_TYPES
from arena.lanes.tracing import ROW_BYTES, trace

HALT, FILL, FIRST_CASE = range(3)
"""Opcodes of an interpreter: stop; fill a register with the bits of the first operand; run one of its cases."""

OPERANDS = 4
INSTRUCTION_WORDS = 2 + OPERANDS
"""An instruction is int32 words: the opcode, then the byte offsets of its result and operands."""

_UNROLL = 8
_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_size_t, ctypes.c_size_t, ctypes.c_size_t)


class Native:
    """A compiled function of three addresses. It owns its code: keep it alive while `address` is in use."""

    def __init__(self, body: str) -> None:
        source = f"""{DECLARATIONS}
define i32 @kernel(ptr noalias %first, ptr noalias %second, ptr noalias %third) nounwind {{
entry:
{body}
}}"""
        with global_compiler_lock:  # LLVM's context is shared with numba
            self._jit = llvm.create_mcjit_compiler(llvm.parse_assembly(source), _target_machine())
            self._jit.finalize_object()
            self.address: int = self._jit.get_function_address("kernel")
        self._function = _SIGNATURE(self.address)

    def __call__(self, first: int, second: int, third: int = 0) -> bool:
        return bool(self._function(first, second, third))


def _target_machine() -> Any:
    """A new one each time, as the JIT takes it over. It is for the processor that numba compiles for."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    features = config.CPU_FEATURES
    if features is None:
        features = "" if config.CPU_NAME else llvm.get_host_cpu_features().flatten()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu=config.CPU_NAME or llvm.get_host_cpu_name(), features=features, opt=1, jit=True
    )


def compile_kernel(kernel: Kernel) -> Native:
    """Compile a kernel of three memories."""
    body, flag = trace(kernel, ["%first", "%second", "%third"])
    return Native(f"{body}\nret i32 {flag}")


def compile_interpreter(cases: Sequence[Kernel], copies: int) -> Native:
    """Compile a register machine, called with the addresses of its registers and of its first instruction.

    Each case is a kernel of a result and four operands. It is run `copies` times, each a row further on.
    """
    words = "\n".join(
        f"%at{i} = getelementptr i32, ptr %pc, i64 {i}\n%word{i} = load i32, ptr %at{i}" for i in range(2)
    )
    labels = [f"case{opcode}" for opcode in range(FILL, FIRST_CASE + len(cases))]
    blocks = [_case(label, case, copies) for label, case in zip(labels, [None, *cases])]
    return Native(f"""br label %fetch
fetch:
%pc = phi ptr [%second, %entry], {", ".join(f"[%next, %{label}.end]" for label in labels)}
{words}
%next = getelementptr i32, ptr %pc, i64 {INSTRUCTION_WORDS}
switch i32 %word0, label %never [i32 {HALT}, label %halt
{" ".join(f"i32 {opcode}, label %{label}" for opcode, label in enumerate(labels, FILL))}]
never:
unreachable
halt:
ret i32 0
{"".join(blocks)}""")


def _case(label: str, kernel: Kernel | None, copies: int) -> str:
    lines = [f"{label}:"]
    for i in range(OPERANDS + 1):
        lines += [
            f"%{label}.at{i} = getelementptr i32, ptr %pc, i64 {i + 1}",
            f"%{label}.word{i} = load i32, ptr %{label}.at{i}",
            f"%{label}.register{i} = getelementptr i8, ptr %first, i32 %{label}.word{i}",
        ]

    def one_copy(name: str, offset: str) -> list[str]:
        pointers = [f"%{name}.row{i}" for i in range(OPERANDS + 1)]
        rows = [f"{row} = getelementptr i8, ptr %{label}.register{i}, i64 {offset}" for i, row in enumerate(pointers)]
        if kernel is not None:
            return [*rows, trace(kernel, pointers, f"{name}.")[0]]
        words = LLVM_TYPES[INT]
        return [
            *rows,
            f"%{name}.one = insertelement {words} poison, i32 %{label}.word1, i32 0",
            f"%{name}.all = shufflevector {words} %{name}.one, {words} poison, <{LANES} x i32> zeroinitializer",
            f"store {words} %{name}.all, ptr {pointers[0]}, align 64",
        ]

    if copies <= _UNROLL:
        for copy in range(copies):
            lines += one_copy(f"{label}.copy{copy}", str(copy * ROW_BYTES))
        lines.append(f"br label %{label}.end")
    else:
        lines += [
            f"br label %{label}.loop\n{label}.loop:",
            f"%{label}.offset = phi i64 [0, %{label}], [%{label}.further, %{label}.loop]",
            *one_copy(f"{label}.copy", f"%{label}.offset"),
            f"%{label}.further = add i64 %{label}.offset, {ROW_BYTES}",
            f"%{label}.more = icmp ult i64 %{label}.further, {copies * ROW_BYTES}",
            f"br i1 %{label}.more, label %{label}.loop, label %{label}.end",
        ]
    return "\n".join([*lines, f"{label}.end:", "br label %fetch\n"])


@intrinsic
def call(context: Any, address: Any, first: Any, second: Any, third: Any) -> Any:
    """In numba code, call a `Native` by its address. The caller's cached code then holds nothing of any game."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        target, *addresses = arguments
        function = ir.FunctionType(ir.IntType(32), [target.type] * 3)
        return builder.call(builder.inttoptr(target, function.as_pointer()), addresses)

    return types.int32(types.intp, types.intp, types.intp, types.intp), generate
