from pathlib import Path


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
    assert page.count("<svg") == 3
    assert len(list(Path("out/champions").iterdir())) == 6


def test_one_run_makes_a_page(cli, write):
    finished = cli("sweep", write('problem = "numbers"\nseeds = 1\ngenerations = 1'), "--workers", 1)
    assert finished.code == 0, finished.err
    assert "Count of ones" in Path("runs/study-sweep/report.html").read_text(encoding="utf-8")
