"""Evolve games with this build and with the released one at equal time, and play their champions against each other.

    python benchmarks/strength.py [PATH ...] [--games NAME ...] [--seeds 1001 1005] [--factors 1 1/8 4] [--runs DIR]

The games are the two-sided built-in ones, those in benchmarks/games (which are kept out of all tuning), and any game
files or folders named as PATH. For each game and seed the released build makes a default run. This build then gets that
run's seconds, times each factor, on as many threads. Time is wall time, so use an idle machine. The released runs in
`--runs` are used again, so delete a game's after changing its rules. This build's runs are always made afresh.

Figures are medians over the seeds, from starts that no run met. A share counts a draw as half. If a game has one role
and its scores add up to a constant, champions are judged by their results against all the released champions, against
all of this build's at equal time (x1), and against the script that they do worst against. Otherwise they are judged by
their mean scores against a common field: the scripts, the released champions and the x1 champions.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import peer

import arena
from arena.game.loader import built_in_games
from arena.gp.programs import Programs
from arena.lanes.threads import thread_count
from arena.matches.measuring import measure
from arena.matches.rules.engine import Engine, engine_of
from arena.matches.runner import Runner
from arena.matches.strategies.finding import baselines

ROOT = Path(__file__).resolve().parents[1]
RELEASE = "f6722a1"
NOT_IN_RELEASE = {"volleyball": str(ROOT / "games" / "volleyball.py")}
"""The released build gets these games as a user's files."""
STARTS = 7

Table = dict[str, dict[str, np.ndarray]]
"""By row and column, a figure for each seed. A column of flags is printed as a count."""


@dataclass
class Run:
    champions: list[arena.Strategy]
    """One for each role."""
    seconds: float
    cpu_seconds: float
    """Of the whole process, with imports and compiling. It shows whether the machine was busy with other work."""
    threads: int


def evolve(python: Sequence[object], game: str, seed: int, threads: int, folder: Path, flags: list[object]) -> None:
    """Runs one build's `arena evolve`, and keeps what it reports beside the run's folder."""
    command = [*python, "-m", "arena", "evolve", game, "--seed", seed, "--threads", threads, *flags]
    command = [str(word) for word in (*command, "--out", folder, "--overwrite", "--json")]
    print(f"Evolving {folder}", file=sys.stderr)
    record_of(folder).unlink(missing_ok=True)
    before = os.times()
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        sys.exit(f"{shlex.join(command)} failed:\n{done.stderr}")
    after = os.times()
    cpu_seconds = after.children_user + after.children_system - before.children_user - before.children_system
    record_of(folder).write_text(json.dumps(json.loads(done.stdout) | {"threads": threads, "cpu_seconds": cpu_seconds}))


def record_of(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.json")


def read_run(engine: Engine, folder: Path) -> Run:
    record = json.loads(record_of(folder).read_text())
    champions = [arena.Strategy.read(folder / "champions" / f"{role.name}.toml") for role in engine.roles]
    return Run(champions, record["seconds"], record["cpu_seconds"], record["threads"])


def released_run(engine: Engine, game: str, seed: int, args: argparse.Namespace) -> Run:
    flags = ["--budget", args.released_budget] if args.released_budget else []
    folder = args.runs / "-".join(["released", *map(str, flags[1:])]) / f"{engine.game.name}-{seed}"
    if not record_of(folder).exists():
        python = args.released or peer.python_of("released", [f"git+{ROOT.as_uri()}@{RELEASE}"])
        # Without -I, Python would import this checkout from the working folder.
        evolve([python, "-I"], NOT_IN_RELEASE.get(game, game), seed, thread_count(args.threads), folder, flags)
    run = read_run(engine, folder)
    if args.threads not in (None, run.threads):
        sys.exit(f"{folder} was timed with --threads {run.threads}. Leave out --threads, or name other --runs.")
    return run


def current_run(engine: Engine, game: str, seed: int, factor: Fraction, released: Run, args: argparse.Namespace) -> Run:
    folder = args.runs / "current" / f"{engine.game.name}-{seed}-x{float(factor):g}"
    flags = ["--time", factor * released.seconds, *shlex.split(args.flags)]
    evolve([sys.executable], game, seed, released.threads, folder, flags)
    return read_run(engine, folder)


class Judge:
    """Plays every group of strategies against the field. A group is one build's champions at one time, or a script."""

    def __init__(self, engine: Engine, runs: dict[str, list[Run]], episodes: int, threads: int) -> None:
        self.engine, self.runs, self.episodes, self.threads = engine, runs, episodes, threads

    def champions(self, side: int) -> dict[str, list[arena.Strategy]]:
        role = min(side, len(self.engine.roles) - 1)
        return {name: [run.champions[role] for run in runs] for name, runs in self.runs.items()}

    def scripts(self, side: int) -> dict[str, arena.Strategy]:
        return baselines(self.engine, self.engine.seats[side].role.name)

    def play(self, side: int, ours: list, theirs: list) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Our shares, our mean scores and theirs, each (ours, theirs), with ours on `side`."""
        pairs = np.array(list(product(range(len(ours)), range(len(theirs)))))
        programs = [Programs.of([strategy.compile(self.engine) for strategy in group]) for group in (ours, theirs)]
        if side == 1:
            pairs, programs = pairs[:, ::-1], programs[::-1]
        results = Runner(self.engine, programs, self.threads).play(pairs, STARTS, self.episodes)
        figures = results.success[:, side], results.scores[:, side], results.scores[:, 1 - side]
        return tuple(figure.reshape(len(ours), len(theirs)) for figure in figures)

    def tables(self) -> dict[str, Table]:
        """By role."""
        everyone = [*self.scripts(0).values(), *self.champions(0)["released"]]
        by_shares = self.engine.symmetric and np.ptp(sum(self.play(0, everyone, everyone[:2])[1:])) < 1e-3
        tables = {}
        for side, role in enumerate(self.engine.roles):
            table = tables[role.name] = self.shares() if by_shares else self.scores(side)
            for name, champions in self.champions(side).items():
                measured = [measure(self.engine, role.name, champion.compile(self.engine)) for champion in champions]
                for key in dict.fromkeys(key for own in measured for key in own):
                    table[name][key] = np.array([own.get(key, np.nan) for own in measured])
                table[name]["seconds"] = np.array([run.seconds for run in self.runs[name]])
                table[name]["CPU seconds"] = np.array([run.cpu_seconds for run in self.runs[name]])
        return tables

    def shares(self) -> Table:
        groups, table = self.champions(0), {}
        for name, champions in groups.items():
            row = table[name] = {}
            for rivals in ("released", "x1"):
                if rivals in groups and rivals != name and name != "released":
                    shares, scores, _ = self.play(0, champions, groups[rivals])
                    row |= {f"share v {rivals}": shares.mean(axis=1), f"score v {rivals}": scores.mean(axis=1)}
            shares, scores, theirs = self.play(0, champions, list(self.scripts(0).values()))
            row["share v best script"] = shares.min(axis=1)
            row["beat every script"] = (shares > 0.5).all(axis=1)
            row["outscored every script"] = (scores > theirs).all(axis=1)  # in poker, most hands won is not the aim
        return table

    def scores(self, side: int) -> Table:
        groups, rivals, scripts = self.champions(side), self.champions(1 - side), self.scripts(side)
        scripted_rivals = list(self.scripts(1 - side).values())
        field = [*scripted_rivals, *rivals["released"], *rivals.get("x1", [])]
        table = {}
        for name, strategies in (groups | {f"script {name}": [script] for name, script in scripts.items()}).items():
            _, scores, _ = self.play(side, strategies, field)
            table[name] = {"v field": scores.mean(axis=1), "v scripts": scores[:, : len(scripted_rivals)].mean(axis=1)}
        best_script = max(table[f"script {name}"]["v field"][0] for name in scripts)
        for name, champions in groups.items():
            # Partners in a cooperative game may have a code of their own, which scores nothing in the field.
            together = [self.play(side, [own], [other])[1].item() for own, other in zip(champions, rivals[name])]
            table[name] |= {"v own run": np.array(together), "above every script": table[name]["v field"] > best_script}
            if name != "released":
                table[name]["above released"] = table[name]["v field"] > table["released"]["v field"]
        return table


def cell(figures: np.ndarray | None) -> str:
    if figures is None:
        return ""
    return f"{figures.sum()} of {len(figures)}" if figures.dtype == bool else f"{np.median(figures):.3f}"


def print_table(title: str, table: Table) -> None:
    """In Markdown, so that it can go into the docs as it is."""
    columns = list(dict.fromkeys(column for row in sorted(table.values(), key=len, reverse=True) for column in row))
    lines = [[title, *columns], *([name, *(cell(row.get(c)) for c in columns)] for name, row in table.items())]
    widths = [max(map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print(f"| {' | '.join(text.ljust(width) for text, width in zip(line, widths))} |")
    print(flush=True)


def find_games(paths: list[Path]) -> dict[str, str]:
    """By name, what `arena evolve` calls each game."""
    games = {name: name for name in built_in_games() if engine_of(name).sides == 2}
    for path in [ROOT / "benchmarks" / "games", *paths]:
        if not path.exists():
            print(f"Leaving out {path}, which is not there.", file=sys.stderr)
            continue
        for file in sorted(path.glob("*.py")) if path.is_dir() else [path]:
            if games.setdefault(file.stem, str(file.resolve())) != str(file.resolve()):
                sys.exit(f"Two games are called {file.stem}. Rename {file}.")
    return games


def arguments() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="further game files, or folders of them")
    add("--games", nargs="+", metavar="NAME", help="only these")
    add("--seeds", type=int, nargs=2, default=[1001, 1005], metavar=("FIRST", "LAST"))
    add(
        "--factors", type=Fraction, nargs="*", default=[Fraction(1), Fraction(1, 8)], help="default: 1 1/8; may be none"
    )
    add("--threads", type=int, help="default: those of a released run that is kept, or else one for each core")
    add("--episodes", type=int, default=1024, help="in each match that judges")
    add("--runs", type=Path, metavar="DIR", help="default: a new folder in runs/")
    add("--released", type=os.path.abspath, metavar="PYTHON", help=f"default: {RELEASE}, installed from git")
    add("--released-budget", type=int, metavar="MATCHES", help="shorten the released runs, for a quick trial")
    add("--flags", default="", help='more flags for this build, as in --flags="--method plain"')
    return parser


def main() -> None:
    parser = arguments()
    args = parser.parse_args()
    games, seeds = find_games(args.paths), range(args.seeds[0], args.seeds[1] + 1)
    if unknown := set(args.games or ()) - set(games):
        parser.error(f"there is no game called {', '.join(sorted(unknown))}. Choose from: {', '.join(games)}")
    if not seeds or any(factor <= 0 for factor in args.factors):
        parser.error("the last seed cannot be below the first, and factors must be above 0")
    if args.runs is None:
        Path("runs").mkdir(exist_ok=True)
        args.runs = Path(tempfile.mkdtemp(prefix="strength-", dir="runs"))
    args.runs = args.runs.resolve()
    for name in args.games or games:
        game, engine = games[name], engine_of(games[name])
        runs: dict[str, list[Run]] = {"released": [], **{f"x{factor}": [] for factor in args.factors}}
        for seed in seeds:  # the builds take turns, so that a slow spell of the machine falls on both
            runs["released"].append(released := released_run(engine, game, seed, args))
            for factor in dict.fromkeys(args.factors):
                runs[f"x{factor}"].append(current_run(engine, game, seed, factor, released, args))
        tables = Judge(engine, runs, args.episodes, thread_count(args.threads)).tables()
        for role, table in tables.items():
            print_table(f"{name}: {role}", table)
        figures = json.dumps({"seeds": list(seeds), "roles": tables}, default=np.ndarray.tolist)
        (args.runs / f"{name}.json").write_text(figures)
    print(f"The runs, and each seed's figures, are in {args.runs}", file=sys.stderr)


if __name__ == "__main__":
    main()
