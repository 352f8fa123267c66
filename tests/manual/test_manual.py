"""The manual's commands run, on small stand-ins for the reader's files, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
import typer

import arena
from arena.cli import app

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["README.md", *(f"docs/{page.name}" for page in sorted((ROOT / "docs").glob("*.md")))]
# The tutorial has a test of its own, and the findings' sweeps take minutes.
ONLY_PARSED = {"docs/adding-a-game.md", "docs/findings.md", "docs/progress.md"}
SAVED_AS = {"docs/strategies.md": "mine.toml", "docs/evolving.md": "five.toml", "docs/sweeps.md": "study.toml"}


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", text_of(page), re.S | re.M)
    return [code for language, code in found if language in languages]


def commands(page):
    lines = "".join(blocks(page, "sh", "")).splitlines()
    return [shlex.split(line.split(" > ")[0], comments=True)[1:] for line in lines if line.startswith("arena ")]


def shortened(words):
    """The command as a test can afford it, or None if it needs a person, a cluster or the demo's time."""
    if words[0] == "demo" or {"human", "--scheduler"} & set(words) or any("/entrants/" in word for word in words):
        return None
    if words[0] in ("evolve", "fit", "solve") and "--generations" not in words:
        return [*words, "--generations", "2"]
    if words[0] == "watch":
        return [*words, "--seconds", "0.1", *([] if "--export" in words else ["--export", "seen.png", "--overwrite"])]
    return [*words, "--samples", "3", "--episodes", "2"] if words[0] == "report" and "cars" not in words[1] else words


@pytest.fixture(scope="module")
def readers_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reader")
    rows = np.random.default_rng(0).random((40, 3)) @ [[1, 0, 2], [0, 1, 1], [0, 0, 0.1]]
    for name in ("cars.csv", "new-cars.csv", "table.csv"):
        np.savetxt(folder / name, rows, delimiter=",", header="weight,power,mpg", comments="")
    (folder / "items.txt").write_text("20 50\n" + "".join(f"{i + 3} {i % 7 + 2}\n" for i in range(20)))
    shutil.copytree(ROOT / "strategies" / "soccer", folder / "submissions")
    run = folder / "runs" / "soccer-1"
    arena.evolve("soccer", method="plain", population=2, generations=200, archive=0, seed=1, out=run)
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_commands_run(page, cli, readers_files, tmp_path):
    if page in ONLY_PARSED:
        known = typer.main.get_command(app).commands
        assert all(known[name].make_context(name, rest) for name, *rest in commands(page))
        return
    shutil.copytree(readers_files, tmp_path, dirs_exist_ok=True)
    if page in SAVED_AS:
        small = blocks(page, "toml")[0].replace("seeds = 30", "seeds = 2").replace("budget = 50000", "budget = 4000")
        (tmp_path / SAVED_AS[page]).write_text(small, encoding="utf-8")
    for name, code in re.findall(r"`(\w+\.py)`:\n\n```python\n(.*?)^```", text_of(page), re.S | re.M):
        (tmp_path / name).write_text(code, encoding="utf-8")
    for words in filter(None, map(shortened, commands(page))):
        finished = cli(*words, *(["--workers", "1"] if words[0] == "sweep" else []))
        assert finished.code == 0, (words, finished.err)


def test_the_first_python_example_runs():
    variables = {}
    exec(blocks("docs/evolving.md", "python")[0].replace("generations=30", "generations=2"), variables)
    assert variables["match"].episodes == 200


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = ((ROOT / page).parent / file) if file else ROOT / page
        assert target.exists(), file
        headings = re.findall(r"^#+ (.+)", text_of(target), re.M) if anchor else []
        assert not anchor or anchor in {re.sub(r"[^\w\- ]", "", h.lower()).replace(" ", "-") for h in headings}, anchor


def test_the_readme_lists_every_page():
    assert [page for page in PAGES[1:] if f"({page})" not in text_of("README.md")] == []
