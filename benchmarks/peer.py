"""Measure another tool, in a private environment of its own.

    python benchmarks/peer.py NAME [ARGUMENT ...] [--cores N]

Each NAME is a script in peers/ that prints one JSON object; its docstring gives its arguments.
"""

import argparse
import json
import os
import subprocess
import sys
import venv
from collections.abc import Sequence
from pathlib import Path

import usage

HERE = Path(__file__).resolve().parent

# A peer's environment, by the first word of its scripts' names.
REQUIREMENTS = {
    "jaxmarl": ["jaxmarl==0.2.0", "jax==0.10.2"],
    "axelrod": ["axelrod==4.14.0"],  # for dilemma.py
    "deap": ["deap==1.4.4", "mpe2==1.2.0"],
    "openspiel": ["open_spiel==2.0.2"],
    "operon": ["pyoperon==0.4.0", "scikit-learn==1.5.2", "numpy==1.26.4"],
    "slimevolley": ["slimevolleygym==0.1.0", "gym==0.26.2", "opencv-python-headless"],  # for volleyball.py
    "torch": ["torch==2.13.0", "stable-baselines3==2.9.2", "--editable", str(HERE.parent)],  # for ppo.py
}
NAMES = [
    "jaxmarl_tag",
    "deap_tag",
    "deap_breeding",
    "openspiel_soccer",
    "operon_regression",
    "torch_ppo",
    "axelrod_league",
]


def measure(name: str, *args: object, cores: int = 1) -> dict:
    """Run peers/NAME.py with `args` and return what it prints, plus its peak `megabytes` and the `cores` it had.

    Pass `cores` to match a peer's threads. The result's `cores` is None where the system cannot pin a process.
    """
    if name not in NAMES:
        raise ValueError(f"There is no peer called '{name}'. Choose from: {', '.join(NAMES)}.")
    command = [python_of(name.partition("_")[0]), HERE / "peers" / f"{name}.py", *map(str, args)]
    allowed = sorted(os.sched_getaffinity(0))[-cores:] if hasattr(os, "sched_getaffinity") else None
    pin = (lambda: os.sched_setaffinity(0, allowed)) if allowed else None
    used = usage.run(command, preexec_fn=pin)
    # Some peers print a greeting when imported, so the result is the last line.
    figures = json.loads(used.printed.splitlines()[-1])
    return figures | {"megabytes": used.megabytes, "cores": len(allowed) if allowed else None}


def python_of(peer: str, requirements: Sequence[str] = ()) -> Path:
    """The interpreter of the peer's environment, which is made on first use and again when its pins change.

    `requirements` are what pip installs there, for a peer that `REQUIREMENTS` does not list.
    """
    requirements = requirements or REQUIREMENTS[peer]
    folder = HERE / ".peers" / peer
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    receipt, wanted = folder / "installed.txt", "\n".join(requirements)
    if not receipt.exists() or receipt.read_text() != wanted:
        print(f"Installing {', '.join(requirements)} into {folder}", file=sys.stderr)
        venv.create(folder, clear=True, with_pip=True, symlinks=os.name != "nt")
        subprocess.run([python, "-m", "pip", "install", "--quiet", "--no-compile", *requirements], check=True)
        receipt.write_text(wanted)  # written last, so a broken-off install is started afresh
    return python


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("name", choices=NAMES)
    parser.add_argument("arguments", nargs="*")
    parser.add_argument("--cores", type=int, default=1)
    given = parser.parse_args()
    print(json.dumps(measure(given.name, *given.arguments, cores=given.cores), indent=2))
