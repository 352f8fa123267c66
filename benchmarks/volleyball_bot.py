"""The Slime Volleyball benchmark's own bot, a small recurrent net, as a batch bot for our volleyball.

    arena play volleyball spiker benchmarks/volleyball_bot.py --episodes 10000

Its weights are read from the `slimevolleygym` package, which is installed privately on first use. The net runs in
single precision, and each row is computed on its own, so an episode is the same in a batch of any size.
`volleyball.py` judges a strategy in the package's own game, which is the figure to report.
"""

import ast
from typing import Any

import numba
import numpy as np
import peer

SENSES, OUTPUTS = 8, 7  # the outputs are three buttons and four of memory, and all are fed back
PRESSED = 0.75
ROWS = 64  # computed together, or passed over together once their episodes have ended


def original_policy() -> Any:
    """Only its class is run, as importing the package would need gym and OpenCV."""
    (file,) = peer.python_of("slimevolley").parents[1].glob("[Ll]ib/**/slimevolleygym/slimevolley.py")
    (definition,) = (
        node for node in ast.parse(file.read_bytes()).body if getattr(node, "name", "") == "BaselinePolicy"
    )
    names = {"np": np}
    exec(compile(ast.Module([definition], []), file, "exec"), names)
    return names["BaselinePolicy"]()


POLICY = original_policy()
# The package measures x outwards from the net, and our senses measure it towards the net.
WEIGHTS = (POLICY.weight * ([-1, 1] * (SENSES // 2) + [1] * OUTPUTS)).astype(np.float32)
BIASES = POLICY.bias.astype(np.float32)


@numba.njit(inline="always")
def tanh(x: np.float32) -> np.float32:
    """Lambert's continued fraction, right to 1e-5. Unlike the library's tanh, it compiles to vector code."""
    f = np.float32
    x = min(max(x, f(-6.3)), f(6.3))
    square = x * x
    above = f(34459425) + square * (f(4729725) + square * (f(135135) + square * (f(990) + square)))
    below = f(34459425) + square * (f(16216200) + square * (f(945945) + square * (f(13860) + square * f(45))))
    return x * above / below


@numba.njit("void(f4[:, ::1], f4[::1], UniTuple(f4[:, ::1], 4), b1[::1], b1[::1], f4[:, :, ::1], f4[:, ::1])",
            cache=True, error_model="numpy")  # fmt: skip
def think(weights, biases, vectors, active, fresh, state, actions):
    """Each vector is (2, rows), as `actions` is. `state` is (groups, OUTPUTS, ROWS), and is updated."""
    inputs = np.zeros((SENSES + OUTPUTS) * ROWS, np.float32)  # flat, so that the compiler knows its strides
    for group in range(len(state)):
        first, outputs = np.uint64(group * ROWS), state[group]
        count = np.uint64(min(ROWS, len(active) - group * ROWS))
        playing = starting = False
        for row in range(count):
            playing |= active[first + row]
            starting |= fresh[first + row]
        for row in range(count if starting else np.uint64(0)):
            if fresh[first + row]:
                outputs[:, row] = 0
        if not playing:
            continue
        for sense in range(SENSES):
            vector, place = vectors[sense // 2], np.uint64(sense * ROWS)
            for row in range(count):
                inputs[place + row] = vector[sense % 2, first + row]
        for output in range(OUTPUTS):
            for row in range(ROWS):
                inputs[(SENSES + output) * ROWS + row] = outputs[output, row]
        for output in range(OUTPUTS):
            for row in range(ROWS):
                total = biases[output]
                for source in range(SENSES + OUTPUTS):
                    total += weights[output, source] * inputs[source * ROWS + row]
                outputs[output, row] = tanh(total)
        for row in range(count):
            actions[0, first + row] = np.float32(outputs[0, row] > PRESSED) - np.float32(outputs[1, row] > PRESSED)
            actions[1, first + row] = outputs[2, row] > PRESSED


class Bot:
    state: np.ndarray | None = None

    def act_batch(
        self,
        position: np.ndarray,
        velocity: np.ndarray,
        ball_position: np.ndarray,
        ball_velocity: np.ndarray,
        active: np.ndarray,
        fresh: np.ndarray,
    ) -> dict[str, np.ndarray]:
        if self.state is None:
            self.state = np.zeros((-(-len(active) // ROWS), OUTPUTS, ROWS), np.float32)
            self.actions = np.zeros((2, len(active)), np.float32)
        vectors = tuple(np.ascontiguousarray(vector.T) for vector in (position, velocity, ball_position, ball_velocity))
        think(WEIGHTS, BIASES, vectors, active, fresh, self.state, self.actions)
        return {"run": self.actions[0], "jump": self.actions[1]}
