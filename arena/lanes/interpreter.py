"""Compiles a register machine from kernels. Each opcode is a function that ends by jumping to the next one's."""

from collections.abc import Sequence
from math import ceil

from arena.lanes.memory import Kernel
from arena.lanes.native import Native, define, vector_width
from arena.lanes.operations import FLOAT, INT, LANES, LLVM_TYPES, OPERANDS, WIDTH
from arena.lanes.tracing import PREFIX, trace

HALT, FILL, SUM, DOUBLE_SUM, FIRST_CASE = range(5)
"""Opcodes: stop; fill a register with the bits of the first operand; add up weighted registers, or weighted pairs of
neighbouring registers; run one of the cases."""

INSTRUCTION_WORDS = 2 + OPERANDS
"""An instruction is a line of int32 words: the opcode, then the byte offsets of its result and operands."""

FIRST_TERM = 4
"""A sum runs on over more lines. After its result come its counts of terms and of lines. From this word on, each term
is the bits of its weight and the byte offset of its operand."""

_MOST_VECTORS, _MOST_LINES = 16, 200
"""How far a case is written out for vector after vector. The rest is a loop, which is quicker to compile."""

_MOST_TOTALS = 14
"""The running totals that fit in AVX2's 16 vector registers beside a weight and a product."""

_PARAMETERS = "ptr %registers, ptr %pc, ptr %opcodes"
_POINTERS = [f"%{PREFIX}row{i}" for i in range(1 + OPERANDS)]
_WORDS, _FLOATS = LLVM_TYPES[INT], LLVM_TYPES[FLOAT]
_FILL = f"""%{PREFIX}one = insertelement {_WORDS} poison, i32 %word1, i32 0
%{PREFIX}all = shufflevector {_WORDS} %{PREFIX}one, {_WORDS} poison, <{WIDTH} x i32> zeroinitializer
store {_WORDS} %{PREFIX}all, ptr {_POINTERS[0]}, align 32"""


def compile_interpreter(cases: Sequence[Kernel], copies: int) -> Native:
    """A machine to call with the addresses of its registers and of its first instruction.

    Each case is a kernel of a result and four operands. It is run `copies` times, each a row further on.
    """
    opcodes = [["ret i32 0"], _opcode(_FILL, copies), _sum(copies), _sum(2 * copies)]
    opcodes += [_opcode(trace(case, _POINTERS)[0], copies) for case in cases]
    return Native(
        f"@opcodes = constant [{len(opcodes)} x ptr] [{', '.join(f'ptr @opcode{i}' for i in range(len(opcodes)))}]\n"
        + "".join(define(f"opcode{i}", _PARAMETERS, lines) for i, lines in enumerate(opcodes))
        + define("run", _PARAMETERS, _jump("@opcodes", "%pc"))
    )


def _decode(words: int) -> list[str]:
    """Name the first words after the opcode, and the registers at those offsets."""
    lines = []
    for i in range(words):
        lines += [
            f"%at{i} = getelementptr i32, ptr %pc, i64 {i + 1}",
            f"%word{i} = load i32, ptr %at{i}",
            f"%register{i} = getelementptr i8, ptr %registers, i32 %word{i}",
        ]
    return lines


def _opcode(body: str, copies: int) -> list[str]:
    used = {i: row for i, row in enumerate(_POINTERS) if row in body}  # even dead lines take time to compile
    lines = _decode(max(*used, 1) + 1)
    vectors, stride = copies * LANES // vector_width(), 4 * vector_width()
    most = min(_MOST_VECTORS, max(_MOST_LINES // len(body.splitlines()), 2))
    unrolled = max(count for count in range(1, most + 1) if vectors % count == 0)

    def one_vector(number: int, offset: str) -> str:
        places = [f"{row} = getelementptr i8, ptr %register{i}, i64 %{PREFIX}at" for i, row in used.items()]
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


def _sum(rows: int) -> list[str]:
    """Goes through the terms once for each block of vectors, whose totals stay in the processor's registers."""
    vectors, stride = rows * LANES // vector_width(), 4 * vector_width()
    blocks = ceil(vectors / _MOST_TOTALS)
    block = ceil(vectors / blocks)
    last_offset = (vectors - block) * stride

    def each_vector(text: str) -> str:
        return "\n".join(text.replace("#", str(i)).replace("PLACE", str(i * stride)) for i in range(block))

    # A total starts from -0, the one number whose addition changes nothing.
    totals = f"%total# = phi {_FLOATS} [splat (float -0.0), %block], [%added#, %term]"
    add = f"""%from# = getelementptr i8, ptr %operand, i64 PLACE
        %value# = load {_FLOATS}, ptr %from#, align 32
        %product# = fmul {_FLOATS} %weights, %value#
        %added# = fadd {_FLOATS} %total#, %product#"""
    store = f"""%to# = getelementptr i8, ptr %result, i64 PLACE
        store {_FLOATS} %added#, ptr %to#, align 32"""
    # The last block may overlap the one before it, and then writes some of the same results again.
    text = f"""%first = getelementptr i32, ptr %pc, i64 {FIRST_TERM}
        %end = getelementptr [2 x i32], ptr %first, i32 %word1
        br label %block
    block:
        %wanted = phi i64 [0, %entry], [%further, %added]
        %fits = icmp ult i64 %wanted, {last_offset}
        %offset = select i1 %fits, i64 %wanted, i64 {last_offset}
        %base = getelementptr i8, ptr %registers, i64 %offset
        br label %term
    term:
        %pair = phi ptr [%first, %block], [%following, %term]
        {each_vector(totals)}
        %weight = load <1 x float>, ptr %pair, align 4
        %weights = shufflevector <1 x float> %weight, <1 x float> poison, <{WIDTH} x i32> zeroinitializer
        %second = getelementptr i32, ptr %pair, i64 1
        %place = load i32, ptr %second
        %operand = getelementptr i8, ptr %base, i32 %place
        {each_vector(add)}
        %following = getelementptr i32, ptr %pair, i64 2
        %finished = icmp eq ptr %following, %end
        br i1 %finished, label %added, label %term
    added:
        %result = getelementptr i8, ptr %register0, i64 %offset
        {each_vector(store)}
        %further = add i64 %offset, {block * stride}
        br i1 %fits, label %block, label %done
    done:
        %next = getelementptr [{INSTRUCTION_WORDS} x i32], ptr %pc, i32 %word2"""
    return [*_decode(3), text, *_jump("%opcodes", "%next")]


def _jump(opcodes: str, instruction: str) -> list[str]:
    return [
        f"%opcode = load i32, ptr {instruction}",
        f"%slot = getelementptr ptr, ptr {opcodes}, i32 %opcode",
        "%handler = load ptr, ptr %slot",
        f"%halted = musttail call i32 %handler(ptr %registers, ptr {instruction}, ptr {opcodes})",
        "ret i32 %halted",
    ]
