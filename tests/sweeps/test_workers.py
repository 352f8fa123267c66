import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

import arena

pytestmark = pytest.mark.usefixtures("no_page")

PATIENCE = 120


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def started(folder, *arguments, **environment):
    folder.mkdir(exist_ok=True)
    with (folder / "log.txt").open("w") as log:
        command = [sys.executable, "-m", *map(str, arguments)]
        process = subprocess.Popen(command, cwd=folder, env=os.environ | environment, stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def test_processes_give_the_same_results_and_one_that_dies_takes_only_its_run(write, game_head, rows_in):
    head = game_head + "seeds = 1\n[treatments.fine]\nopponents = [1, 2, 3]\n[treatments.doomed]\n"
    here = arena.sweep(write(head + 'options.fault = "raise"'), workers=1, out="here")
    there = arena.sweep(write(head + 'options.fault = "die"'), workers=2, out="there")
    assert rows_in(there.folder)[:3] == rows_in(here.folder)[:3]
    assert [(trial.treatment, "died" in trial.error) for trial in there.failed] == [("doomed", True)]


def test_a_killed_sweep_leaves_no_worker_and_carries_on(write, game_head, tmp_path):
    psutil = pytest.importorskip("psutil")
    file = write(game_head + 'seeds = 1\n[treatments.a]\n[treatments.b]\noptions.fault = "ING"')
    flag = tmp_path / "stalled"
    with started(tmp_path, "arena", "sweep", file, "--workers", 2, STALLING=str(flag)):
        wait_until(lambda: flag.exists() and flag.read_text() and list(tmp_path.glob("runs/*/finished/[!.]*")))
        worker = psutil.Process(int(flag.read_text()))

    def worker_is_gone():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    if os.name == "posix":
        wait_until(worker_is_gone)
    else:
        worker.kill()
    swept = arena.sweep(file, workers=1)
    assert (swept.reused, len(swept.finished)) == (1, 2)


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(write, write_game, rows_in, tmp_path):
    distributed = pytest.importorskip("distributed")
    home, flag, contact = tmp_path / "home", tmp_path / "stalled", tmp_path / "scheduler.json"
    head = write_game(home)
    write('format = 1\ngame = "guessing"\n[program]\nguess = "x"\n', "home/founder.toml")
    write("3 10\n10 6\n7 5\n7 5\n", "home/items.txt")
    write("x,y\n" + "".join(f"{x},{x * x % 17}\n" for x in range(40)), "home/table.csv")
    files = [
        write(head + 'seeds = 4\nopponents = [2, 4]\nstart = "founder.toml"', "home/game.toml"),
        write('problem = "knapsack"\ninstance = "items.txt"\nseeds = 2\ngenerations = 2', "home/knapsack.toml"),
        write('table = "table.csv"\nseeds = 2\ngenerations = 2\npopulation = 20', "home/table.toml"),
    ]
    local = [rows_in(arena.sweep(file, workers=1).folder) for file in files]

    def on_cluster(file):
        def hide_files(progress):  # from the workers, which happen to share this disk
            home.rename(tmp_path / "hidden") if progress.ended == 0 else None

        swept = arena.sweep(file, scheduler=address, out=tmp_path / file.stem, overwrite=True, progress=hide_files)
        shutil.move(tmp_path / "hidden", home)
        return swept

    loopback = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    with ExitStack() as stack:
        pool = stack.enter_context(ThreadPoolExecutor(1))
        command = "dask", "scheduler", *loopback, "--port", 0, "--scheduler-file", contact
        stack.enter_context(started(tmp_path / "scheduler", *command))
        command = "dask", "worker", *loopback, "--no-nanny", "--scheduler-file", contact
        stack.enter_context(started(tmp_path / "steady", *command, "--nthreads", 2))
        doomed = stack.enter_context(started(tmp_path / "doomed", *command, "--nthreads", 2, STALL=str(flag)))
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=PATIENCE)

        sweeping = pool.submit(on_cluster, files[0])
        wait_until(lambda: flag.exists() or sweeping.done())
        assert not sweeping.done(), sweeping.result()
        doomed.kill()
        assert rows_in(sweeping.result(PATIENCE).folder) == local[0]
        assert [rows_in(on_cluster(file).folder) for file in files[1:]] == local[1:]

        hooks = home / "guessing_hooks.py"
        hooks.write_text(hooks.read_text().replace("MARK = 1", "MARK = 2"))
        assert {trial.figures["mark"] for trial in on_cluster(files[0]).runs} == {2}


def test_a_missing_dask_is_named_with_its_cure(cli, write, game_head, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    finished = cli("sweep", write(game_head), "--scheduler", "unused")
    assert finished.code == 2
    assert "coevolution-arena[cluster]" in finished.err
