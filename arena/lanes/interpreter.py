"""Compiles a register machine from kernels. Each opcode is a function that ends by jumping to the next one's."""

from collections.abc import Sequence

from arena.lanes.memory import Kernel
from arena.lanes.native import Native, define, vector_width
from arena.lanes.operations import INT, LANES, LLVM_TYPES, OPERANDS, WIDTH
from arena.lanes.tracing import PREFIX, trace

HALT, FILL, FIRST_CASE = range(3)
"""Opcodes: stop; fill a register with the bits of the first operand; run one of the cases."""

INSTRUCTION_WORDS = 2 + OPERANDS
"""An instruction is int32 words: the opcode, then the byte offsets of its result and operands."""

_MOST_VECTORS, _MOST_LINES = 16, 200
"""How far a case is written out for vector after vector. The rest is a loop, which is quicker to compile."""

_PARAMETERS = "ptr %registers, ptr %pc, ptr %opcodes"
_POINTERS = [f"%{PREFIX}row{i}" for i in range(1 + OPERANDS)]
_WORDS = LLVM_TYPES[INT]
_FILL = f"""%{PREFIX}one = insertelement {_WORDS} poison, i32 %word1, i32 0
%{PREFIX}all = shufflevector {_WORDS} %{PREFIX}one, {_WORDS} poison, <{WIDTH} x i32> zeroinitializer
store {_WORDS} %{PREFIX}all, ptr {_POINTERS[0]}, align 32"""


def compile_interpreter(cases: Sequence[Kernel], copies: int) -> Native:
    """A machine to call with the addresses of its registers and of its first instruction.

    Each case is a kernel of a result and four operands. It is run `copies` times, each a row further on.
    """
    bodies = [_FILL, *(trace(case, _POINTERS)[0] for case in cases)]
    opcodes = [["ret i32 0"], *(_opcode(body, copies) for body in bodies)]
    return Native(
        f"@opcodes = constant [{len(opcodes)} x ptr] [{', '.join(f'ptr @opcode{i}' for i in range(len(opcodes)))}]\n"
        + "".join(define(f"opcode{i}", _PARAMETERS, lines) for i, lines in enumerate(opcodes))
        + define("run", _PARAMETERS, _jump("@opcodes", "%pc"))
    )


def _opcode(body: str, copies: int) -> list[str]:
    lines = []
    for i in range(len(_POINTERS)):
        lines += [
            f"%at{i} = getelementptr i32, ptr %pc, i64 {i + 1}",
            f"%word{i} = load i32, ptr %at{i}",
            f"%register{i} = getelementptr i8, ptr %registers, i32 %word{i}",
        ]

    vectors, stride = copies * LANES // vector_width(), 4 * vector_width()
    most = min(_MOST_VECTORS, max(_MOST_LINES // len(body.splitlines()), 2))
    unrolled = max(count for count in range(1, most + 1) if vectors % count == 0)

    def one_vector(number: int, offset: str) -> str:
        places = [f"{row} = getelementptr i8, ptr %register{i}, i64 %{PREFIX}at" for i, row in enumerate(_POINTERS)]
        text = "\n".join([f"%{PREFIX}at = add i64 {offset}, {number * stride}", *places, body])
        return text.replace(PREFIX, f"vector{number}.")

    if unrolled == vectors:
        lines += [one_vector(number, "0") for number in range(vectors)]
    else:
        lines += [
            "br label %loop\nloop:",
            "%offset = phi i64 [0, %entry], [%further, %loop]",
            *(one_vector(number, "%offset") for number in range(unrolled)),
            f"%further = add i64 %offset, {unrolled * stride}",
            f"%more = icmp ult i64 %further, {vectors * stride}",
            "br i1 %more, label %loop, label %done\ndone:",
        ]
    return [*lines, f"%next = getelementptr i32, ptr %pc, i64 {INSTRUCTION_WORDS}", *_jump("%opcodes", "%next")]


def _jump(opcodes: str, instruction: str) -> list[str]:
    return [
        f"%opcode = load i32, ptr {instruction}",
        f"%slot = getelementptr ptr, ptr {opcodes}, i32 %opcode",
        "%handler = load ptr, ptr %slot",
        f"%halted = musttail call i32 %handler(ptr %registers, ptr {instruction}, ptr {opcodes})",
        "ret i32 %halted",
    ]
