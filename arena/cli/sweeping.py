"""`arena sweep`."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import arena
from arena.cli.options import Json
from arena.cli.output import bar, print_json, print_table, say

if TYPE_CHECKING:
    from arena.sweeps.results import Swept

_MOST_LINES = 10


def sweep(
    file: Annotated[Path, Argument(metavar="FILE", help="A TOML file of treatments, or a ready-made sweep's name.")],
    workers: Annotated[int | None, Option(metavar="N", help="Local processes. Default: one for each core.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The folder for the results. Default: this file's own, in runs/.")
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Discard the folder's results, and begin again.")] = False,
    seed: Annotated[int | None, Option(help="The first seed. Default: 1.")] = None,
    threads: Annotated[int | None, Option(help="The cores to use here. The results do not depend on it.")] = None,
    as_json: Json = False,
) -> None:
    """Compare treatments over many seeds at equal budgets.

    Run it again to carry on after a stop, or after adding seeds or treatments. It exits 1 if any run failed.
    """
    logging.getLogger("distributed.client").disabled = True  # it prints tracebacks for faults that we put in words
    try:
        with _run_counter(file.stem) as progress:
            swept = arena.sweep(
                file,
                workers=workers,
                scheduler=scheduler,
                out=out,
                overwrite=overwrite,
                seed=seed,
                threads=threads,
                progress=progress,
            )
    except KeyboardInterrupt:
        print("Stopped. Finished runs are kept: to carry on, run it again without --overwrite.", file=sys.stderr)
        sys.exit(130)
    print_json(_document(swept)) if as_json else _print_summary(swept)
    sys.exit(1 if swept.failed else 0)


@contextmanager
def _run_counter(title: str) -> Iterator[Callable[[Any], None]]:
    with bar(title, "checking") as show:

        def count(progress: Any) -> None:
            ended, total = progress
            state = f"{ended:,} of {total:,} runs" if total else "no runs left to make"
            show(ended / total if total else 1, state)
            if not sys.stderr.isatty() and 0 < ended < total and ended * 10 // total > (ended - 1) * 10 // total:
                print(state, file=sys.stderr)  # a log file gets no bar

        yield count


def _document(swept: "Swept") -> dict[str, Any]:
    return {
        "folder": swept.folder,
        "report": swept.folder / "report.html",
        "seeds": swept.file.seeds,
        "runs": len(swept.runs),
        "reused": swept.reused,
        "failed": [{"treatment": t.treatment, "seed": t.seed, "error": t.error} for t in swept.failed],
        "seconds": swept.seconds,
        "quality": swept.verdict.quality,
        "lower_is_better": swept.verdict.lower_is_better,
        "treatments": [{"name": name, **asdict(estimate)} for name, estimate in swept.summary().items()],
        "comparisons": [asdict(comparison) for comparison in swept.comparisons],
    }


def _print_summary(swept: "Swept") -> None:
    from arena.sweeps.wording import Digits, findings

    summary = swept.summary()
    digits = Digits.for_(summary.values())
    header = ["Treatment", "Runs", swept.verdict.quality, "95% interval", "Median"]
    rows = [[name, e.runs, digits(e.mean), digits.interval(e), digits(e.median)] for name, e in summary.items()]
    if all_beaten := swept.samples("beats_all_baselines"):
        header += ["Against baselines", "Beat them all"]
        for row, (name, estimate) in zip(rows, (swept.summary("baselines") or summary).items()):
            row += [f"{estimate.mean:.3f}", f"{sum(all_beaten[name].values())} of {estimate.runs}"]
    print_table(header, rows, right=header[1:])
    sentences = findings(swept)
    say("\n".join(["", *sentences[:_MOST_LINES], *(["The page has the rest."] if sentences[_MOST_LINES:] else [])]))
    made = len(swept.finished) - swept.reused
    counts = f"{made:,} runs made, {swept.reused:,} already there and {len(swept.failed):,} failed"
    say(f"{counts}, in {swept.seconds:.1f} s.")
    say(f"Results: {swept.folder / 'report.html'} and runs.csv")


COMMANDS = (sweep,)
