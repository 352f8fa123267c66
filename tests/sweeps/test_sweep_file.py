from pathlib import Path

import pytest

from arena.sweeps.sweep_file import find_sweep, read_sweep
from arena.sweeps.treatments import job_for

READY_MADE = sorted((Path(__file__).parents[2] / "sweeps").glob("*.toml"))


def test_lists_are_grids_and_treatments_override_the_top(write):
    plan = read_sweep(
        write("""
        game = "soccer"
        seeds = 3
        Max-Nodes = 20
        start = ["chaser", "keeper"]
        sharing = [false, true]
        options = { players = 2, steps = 50 }
        [treatments.a]
        opponents = [2, 4]
        options.steps = 60
        [treatments.b]
        sharing = true
        topology = ["round-robin", "k-random"]
        """),
        first_seed=7,
    )
    assert [treatment.name for treatment in plan.treatments] == [
        *(f"a sharing={sharing} opponents={k}" for sharing in ("false", "true") for k in (2, 4)),
        "b round-robin",
        "b k-random",
    ]
    second = plan.treatments[1]
    assert second.settings == {"max_nodes": 20, "start": ["chaser", "keeper"], "sharing": False, "opponents": 4}
    assert second.options == {"players": 2, "steps": 60}
    assert plan.options == {"players": 2, "steps": 50}
    assert plan.seeds == [7, 8, 9]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[treatments.a]\n[treatments.b]\noponents = 3", "'b': There is no key 'oponents'. Did you mean 'opponents'?"),
        ("seedz = 3", "Did you mean 'seeds'?"),
        ("[treatment.a]\nopponents = 3", "Did you mean 'treatments'?"),
        ("[treatments.a]\nseeds = 3", "belongs to the whole sweep"),
        ("seed = 3", "Write seeds"),
        ("seeds = 0", "a count or a list"),
        ("seeds = true", "a count or a list"),
        ("seeds = [1, 1]", "a seed twice"),
        ("seeds = [-1]", "from 0"),
        ("seeds = 10_000_000_000", "limit of 100,000"),
        ("opponents = []", "is empty"),
        ("opponents = [2, 2]", "2 treatments are called"),
        (f"opponents = {list(range(99))}\nelites = {list(range(99))}", "limit of 200"),
        ('topology = ["k-random", "ladder"]', "treatment 'ladder': topology cannot be"),
        ("options.hnt = true", "hint"),
        ("[judging]\noptions.hnt = true", "hint"),
        ("[judging]\npanle = 3", "Did you mean 'panel'?"),
        ('control = "nobody"', "is no treatment"),
        ('start = "nobody"', "is no file"),
        ('problem = "quintic"', "exactly one"),
        ("[treatments.a]\n[treatments.b]\nbudget = 5", "One generation needs"),
        ('[treatments.a]\nfiles = ["../secret"]', "leads out"),
        ("[treatments]\na = 3", "treatments.a"),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_written(cli, write, game_head, text, complaint):
    finished = cli("sweep", write(game_head + text))
    assert finished.code == 2
    assert complaint in finished.err
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('problem = "quintc"', "Did you mean 'quintic'?"),
        ('problem = "quintic"\noptions.a = 1', "only a game"),
        ('problem = "quintic"\ngrid = [false, true]', "'grid=true': a grid is only"),
        ('problem = "knapsack"', "takes instance"),
        ('problem = "knapsack"\ninstance = "absent.txt"', "Cannot read absent.txt"),
        ('problem = "knapsack"\ninstance = { itms = 5 }', "Did you mean 'items'?"),
        ('table = "absent.csv"', "Cannot read absent.csv"),
        ('table = "sklearn:irs"', "Did you mean 'iris'?"),
        ('table = "sklearn:iris"\ntarget = "colour"', "colour"),
        ('table = "sklearn:iris"\ntarget = ["a", "b"]', "cannot be compared"),
        ('table = "sklearn:iris"\nholdout = 0\npopulation = 10', "test error"),
    ],
)
def test_a_bad_problem_or_table_is_refused(cli, write, text, complaint):
    finished = cli("sweep", write(text))
    assert (finished.code, Path("runs").exists()) == (2, False)
    assert complaint in finished.err


def test_a_ready_made_sweep_is_found_by_name(cli):
    assert find_sweep(Path("pagie")) in READY_MADE
    assert "Did you mean 'saw-quintic'" in cli("sweep", "saw-qintic").err


@pytest.mark.parametrize("path", READY_MADE, ids=lambda path: path.stem)
def test_every_ready_made_treatment_can_run_and_differs(path):
    plan = read_sweep(path)
    keys = {job_for(plan, treatment)[1] for treatment in plan.treatments}
    assert len(keys) == len(plan.treatments) > 1


@pytest.mark.parametrize(
    ("text", "methods"),
    [
        ("population = [8, 16]", ["hybrid", "hybrid"]),
        ("surrogate = [false, true]", ["plain", "plain"]),
        ("[treatments.usual]\n[treatments.past]\narchive = 4", ["plain", "plain"]),
        ('method = ["hybrid", "plain"]', ["hybrid", "plain"]),
        ('[treatments.usual]\n[treatments.past]\nmethod = "plain"\narchive = 4', ["hybrid", "plain"]),
    ],
)
def test_treatments_mix_methods_only_where_the_file_names_them(write, text, methods):
    plan = read_sweep(write(f'game = "soccer"\n{text}'))
    assert [job_for(plan, treatment)[0].settings.method for treatment in plan.treatments] == methods


def test_a_bad_setting_of_the_plain_method_is_put_down_to_its_own_treatment(cli, write):
    file = write('game = "soccer"\n[treatments.sound]\n[treatments.faulty]\narchive = -1')
    assert "treatment 'faulty'" in cli("sweep", file).err
