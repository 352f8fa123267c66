import re
from pathlib import Path

import pytest

import arena


def test_the_command_writes_its_tables_and_a_page_where_names_stay_text(cli, write, game_head, rows_in):
    names = ["<script>$x_$", "=1+1", "../up"]
    treatments = "".join(f'[treatments."{name}"]\nopponents = {k}\n' for k, name in enumerate(names, 2))
    file = write(f'title = "<b>ours"\n{game_head}seeds = 2\n{treatments}')
    document = cli("sweep", file, "--threads", 1, "--seed", 4, "--out", "out", "--json").json
    assert (document["seeds"], document["failed"], len(document["comparisons"])) == ([4, 5], [], 3)
    assert [treatment["name"] for treatment in document["treatments"]] == names
    rows = rows_in(Path("out"))
    assert list(rows[0])[:3] == ["treatment", "seed", "quality"]
    assert [row["treatment"] for row in rows[::2]] == [names[0], "'=1+1", names[2]]
    page = Path(document["report"]).read_text(encoding="utf-8")
    assert "<script" not in page
    assert "<b>ours" not in page
    assert "&lt;script&gt;$x_$" in page
    assert len(re.findall("<svg class=.for-(any|wide)", page)) == 3
    assert len(list(Path("out/champions").iterdir())) == 6


def test_one_run_makes_a_page(cli, write):
    finished = cli("sweep", write('problem = "numbers"\nseeds = 1\ngenerations = 1'), "--workers", 1)
    assert finished.code == 0, finished.err
    assert "Count of ones" in Path("runs/study-sweep/report.html").read_text(encoding="utf-8")


def test_a_games_shares_have_intervals_from_0_to_1_and_its_other_figures_do_not(write, game_head, no_page):
    swept = arena.sweep(write(f"{game_head}seeds = 2\n"), workers=1, seed=1, out="out")
    for figure in ("quality", "baselines", "v zero"):
        (estimate,) = swept.summary(figure).values()
        assert 0 <= estimate.low <= estimate.mean <= estimate.high <= 1
    assert all(0 <= curve[:, 2:].min() <= curve[:, 2:].max() <= 1 for curve in swept.curves["quality"].values())
    assert not swept.is_share("mean_nodes")


@pytest.mark.parametrize(("problem", "is_share"), [("spirals", True), ("quintic", False)])
def test_an_accuracy_is_a_share_and_an_error_is_not(write, no_page, problem, is_share):
    swept = arena.sweep(
        write(f'problem = "{problem}"\nseeds = 1\ngenerations = 1\npopulation = 8'), workers=1, out="out"
    )
    assert swept.is_share("quality") == is_share
