"""Grids and structures: compiled, on NumPy and on plain numbers, against lists."""

from dataclasses import dataclass

import numpy as np
import pytest

from arena import Grid, Vec, all_of, any_of, best, contact, nearest, pick, where
from arena.lanes.memory import ArrayMemory, PlainMemory, allocate, run
from arena.lanes.native import compile_kernel
from arena.lanes.operations import FLOAT, INT, LANES
from arena.lanes.structures import stack
from arena.lanes.value import Value
from arena.matches.rules.states import StateRows

WIDTH, HEIGHT, OUTSIDE = 3, 2, -7


class ListGrid:
    def __init__(self, cells):
        self.cells = list(cells)

    def __getitem__(self, position):
        x, y = position
        return self.cells[y * WIDTH + x] if x in range(WIDTH) and y in range(HEIGHT) else OUTSIDE

    def __setitem__(self, position, value):
        x, y = position
        if x in range(WIDTH) and y in range(HEIGHT):
            self.cells[y * WIDTH + x] = value

    def copy(self):
        return ListGrid(self.cells)


def scramble(seed, grids, numbers, blank):
    """A random script of reads, writes, copies and choices. It returns two grids and all that it read."""
    rng, grids, reads = np.random.default_rng(seed), list(grids), []

    def number():
        return numbers[rng.integers(len(numbers))]

    def position():
        return (number(), number()) if rng.random() < 0.5 else tuple(rng.integers(-1, 3, 2).tolist())

    for step in range(12):
        a, b, deed = rng.integers(2), rng.integers(2), rng.integers(10)
        if deed < 4:
            grids[a][position()] = grids[b][position()] + step
        elif deed < 6:
            tried = grids[a].copy()
            tried[position()] = 100 + step
            grids[a] = where(number() > 0, tried, grids[a]).copy()
        elif deed == 6:
            grids[a] = where(number() > 0, grids[b], grids[a]).copy()
        elif deed == 7:
            grids[a] = where(number() > 1, blank(), grids[a]).copy()
        elif deed == 8:
            grids.reverse()
        reads.append(grids[b][position()])
    return grids, reads


def run_compiled(kernel, blocks):
    native = compile_kernel(kernel)
    native(*(block.ctypes.data for block in blocks))


def run_numpy(kernel, blocks):
    run(kernel, *map(ArrayMemory, blocks))


def run_plain(kernel, blocks):
    for lane in range(LANES):
        run(kernel, *(PlainMemory(block[:, lane : lane + 1]) for block in blocks))


BACK_ENDS = pytest.mark.parametrize("back_end", [run_compiled, run_numpy, run_plain])


@BACK_ENDS
@pytest.mark.parametrize("seed", range(30))
def test_random_scripts_match_a_list(back_end, seed):
    def blank():
        return Grid(WIDTH, HEIGHT, fill=5, outside=OUTSIDE)

    def kernel(world, given, found):
        grids, reads = scramble(seed, layout.load(world), [given.read(row, INT) for row in range(4)], blank)
        layout.store(world, grids)
        for row, value in enumerate(reads):
            found.write(row, value, INT)

    layout, rng = StateRows([blank(), blank()], 0), np.random.default_rng(seed)
    world, given, found = allocate(layout.end), allocate(4), allocate(12)
    world[:] = rng.integers(50, size=world.shape)
    given[:] = rng.choice([0, 0, 0, 1, 1, 1, 2, 3, -1, 2**31 - 1, -(2**31)], given.shape)
    boards = world.reshape(2, -1, LANES)[:, :-1]
    before = boards.copy()
    back_end(kernel, [world, given, found])
    for lane in range(LANES):
        lists = map(ListGrid, before[..., lane].tolist())
        grids, reads = scramble(seed, lists, given[:, lane].tolist(), lambda: ListGrid([5] * 6))
        assert found[:, lane].tolist() == reads
        assert boards[..., lane].tolist() == [grid.cells for grid in grids]


@BACK_ENDS
def test_decimal_positions_round_down_and_wild_ones_are_off_the_board(back_end):
    def kernel(world, given, found):
        grid, x = layout.load(world), given.read(0, FLOAT)
        found.write(0, grid[x], FLOAT)
        grid[x] = 9.5
        layout.store(world, grid)

    layout = StateRows(Grid(3, fill=0.0, outside=-1), 0)
    world, given, found = allocate(layout.end), allocate(1), allocate(1)
    world.view(np.float32)[:3] = [[0.5], [1.5], [2.5]]
    given.view(np.float32)[0, :7] = [0.9, 2.99, 3, -0.1, 1e30, np.inf, -np.inf]
    back_end(kernel, [world, given, found])
    assert found.view(np.float32)[0, :7].tolist() == [0.5, 2.5, -1, -1, -1, -1, -1]
    assert (world.view(np.float32)[:3, :7] == 9.5).sum(axis=0).tolist() == [1, 1, 0, 0, 0, 0, 0]


@dataclass
class Piece:
    place: Vec
    worth: int


@BACK_ENDS
def test_choosing_among_structures_matches_python(back_end):
    def kernel(given, found, _):
        numbers = [given.read(row, INT) for row in range(4)]
        pieces = [Piece(Vec(worth - 1, i), worth) for i, worth in enumerate(numbers[:3])]
        answers = [
            pick(pieces, numbers[3]).worth,
            best(pieces, lambda piece: piece.worth).place.y,
            nearest(piece.place for piece in pieces).y,
            any_of(number > 2 for number in numbers),
            all_of(number > -1 for number in numbers),
        ]
        for row, answer in enumerate(answers):
            found.write(row, answer, INT)

    given, found = allocate(4), allocate(5)
    given[:] = np.random.default_rng(0).integers(-1, 5, given.shape)
    back_end(kernel, [given, found, allocate(1)])
    for (*worths, index), answers in zip(given.T.tolist(), found.T.tolist()):
        assert answers == [
            worths[index if index in range(3) else 0],
            worths.index(max(worths)),
            min(range(3), key=lambda i: (worths[i] - 1) ** 2 + i**2),
            max(*worths, index) > 2,
            min(*worths, index) > -1,
        ]


def test_stack_gives_each_structure_a_lane():
    grids = [Grid(2, 2, fill=fill, outside=OUTSIDE) for fill in (1, 2)]
    grids[1][1, 0] = 8
    piece, grid = stack([(Piece(Vec(0, 0.5), 3), grids[0]), (Piece(Vec(1, 2), 4), grids[1])])
    assert piece.place.y.data.tolist() == [0.5, 2] and piece.worth.data.tolist() == [3, 4]
    assert grid[piece.place.x, 0].data.tolist() == [1, 8]
    assert grid[piece.place].data.tolist() == [1, OUTSIDE]


def test_bodies_on_one_spot_have_a_finite_contact():
    assert contact(Vec(1, 1), Vec(1, 1), 0.5) == (Vec(0, 0), 0.5)
    assert contact(Vec(3, 1), Vec(1, 1), 0.5) == (Vec(1, 0), 0)


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        (Grid(2, 3), Grid(3, 2), "one size"),
        ([1, 2], [1], "one shape"),
        ("a", "b", "compiled = False"),
        (Grid(2), 0, "Grid"),
    ],
)
def test_where_refuses_things_of_different_shapes(a, b, message):
    with pytest.raises(TypeError, match=message):
        where(Value.of([True, False]), a, b)


@pytest.mark.parametrize("size", [(0, 3), (300, 300)])
def test_a_grid_has_a_stated_size_limit(size):
    with pytest.raises(ValueError, match="1 to 65,536 cells"):
        Grid(*size)


def test_a_second_index_is_refused_with_the_right_spelling():
    with pytest.raises(TypeError, match=r"grid\[x, y\]"):
        Grid(3, 3)[1]
