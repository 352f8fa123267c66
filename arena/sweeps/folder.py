"""A sweep's folder: whose it is, a record of each finished run, and the champions."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path, PureWindowsPath

from pydantic import BaseModel, ValidationError

from arena.errors import ArenaError
from arena.store.files import MAX_RECORD_BYTES, check_format, claim_folder, read_document, write_text
from arena.store.folders import inside, locked, remove_files
from arena.sweeps.sweep_file import SweepFile
from arena.sweeps.treatments import digest
from arena.sweeps.trials import RunRecord, Trial
from arena.validation import validated

log = logging.getLogger("arena")

FORMAT = 2
_MARKER, _RECORDS, _CHAMPIONS = "sweep.json", "finished", "champions"
_RECORD_NAME = re.compile(r"[0-9a-f]{20}-\d+\.json")
REPORTS = ("runs.csv", "summary.csv", "comparisons.csv", "curves.csv", "report.html")


class Identity(BaseModel):
    """What tells one sweep from another."""

    format: int = FORMAT
    file: str
    """Its name."""
    place: str
    """A digest of its full path, which tells it from a namesake and shows nothing."""
    subject: str
    seeds: list[int]
    treatments: dict[str, str]
    """The key of each one's job."""
    champions: list[str] = []
    """The files that the sweep wrote, and so may remove."""

    @classmethod
    def of(cls, file: SweepFile, keys: dict[str, str]) -> "Identity":
        path = file.path.resolve()
        return cls(
            file=path.name,
            place=digest(bytes(path)),
            subject=Path(file.subject).name,
            seeds=file.seeds,
            treatments=keys,
        )

    @classmethod
    def read(cls, path: Path) -> "Identity":
        document = read_document(path, MAX_RECORD_BYTES)
        if check_format(document, FORMAT, path) == 1:  # its `file` was the full path
            full = str(document.get("file"))
            document |= {"format": FORMAT, "file": PureWindowsPath(full).name, "place": digest(os.fsencode(full))}
        return validated(cls, document, path)

    def continues(self, earlier: "Identity") -> bool:
        """It is the same file, however edited, or another that asks for all that the earlier one did."""
        covers = set(earlier.treatments.values()) <= set(self.treatments.values())
        same_file = (self.place, self.subject) == (earlier.place, earlier.subject)
        return same_file or (covers and set(earlier.seeds) <= set(self.seeds))


class SweepFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def default(cls, identity: Identity) -> "SweepFolder":
        """The folder in runs/ that this sweep used before, or else the first free one."""
        stem = f"{Path(identity.file).stem}-sweep"
        for path in sorted(Path("runs").glob(f"*/{_MARKER}")):
            if path.parent.name.startswith(stem) and identity.continues(cls(path.parent)._identity()):
                return cls(path.parent)
        paths = (Path("runs", stem if number == 1 else f"{stem}-{number}") for number in count(1))
        return cls(next(path for path in paths if not path.exists()))

    def _identity(self) -> Identity:
        return Identity.read(inside(self.path, _MARKER))

    @contextmanager
    def holding(self, identity: Identity, overwrite: bool) -> Iterator[None]:
        for name in (_MARKER, _RECORDS, _CHAMPIONS):  # refused now, and not after the runs
            inside(self.path, name)
        claim_folder(self.path, _MARKER, overwrite=True)
        with locked(self.path):
            earlier = self._identity() if (self.path / _MARKER).exists() else identity
            if overwrite:
                self._clear()
            else:
                self._check_owner(identity, earlier)
            self._describe(identity, [] if overwrite else earlier.champions)
            yield

    def _describe(self, identity: Identity, champions: list[str]) -> None:
        described = identity.model_copy(update={"champions": champions})
        write_text(self.path / _MARKER, described.model_dump_json(indent=2) + "\n")

    def _check_owner(self, identity: Identity, earlier: Identity) -> None:
        if not identity.continues(earlier):
            raise ArenaError(
                f"{self.path} holds the results of another sweep ({earlier.subject}, from {earlier.file}). "
                "Choose another folder, or add --overwrite."
            )
        if changed := [name for name, key in identity.treatments.items() if earlier.treatments.get(name, key) != key]:
            log.warning(
                "Changed since the last time: %s. The earlier runs are kept aside, and return if the change is undone.",
                "; ".join(changed),
            )

    def _clear(self) -> None:
        names = [path.name for path in inside(self.path, _RECORDS).glob("*.json")]
        remove_files(self.path, [f"{_RECORDS}/{name}" for name in names if _RECORD_NAME.fullmatch(name)])
        self.remove_reports()

    def remove_reports(self) -> None:
        """All that is made from the records, and nothing of the user's."""
        written = self._identity().champions if (self.path / _MARKER).exists() else []
        champions = [name for name in written if Path(name).name == name and name.endswith(".toml")]
        remove_files(self.path, [*REPORTS, *(f"{_CHAMPIONS}/{name}" for name in champions)])

    def _record(self, trial: Trial) -> Path:
        return inside(self.path, f"{_RECORDS}/{trial.key}-{trial.seed}.json")

    def recall(self, trial: Trial) -> RunRecord | None:
        try:
            return RunRecord.model_validate_json(self._record(trial).read_bytes())
        except FileNotFoundError:
            return None
        except ValidationError:
            log.warning("%s is damaged, so that run is made again.", self._record(trial))
            return None

    def keep(self, trial: Trial, record: RunRecord) -> None:
        write_text(self._record(trial), record.model_dump_json() + "\n")

    def write_champions(self, trials: Sequence[Trial]) -> None:
        stems: dict[str, str] = {}
        for name in dict.fromkeys(trial.treatment for trial in trials):
            plain = re.sub(r"[^\w.]+", "-", name.lower(), flags=re.ASCII).strip("-.")[:80] or "treatment"
            candidates = (plain if number == 1 else f"{plain}-{number}" for number in count(1))
            stems[name] = next(stem for stem in candidates if stem not in stems.values())
        files = {}
        for trial in trials:
            champions = trial.record.champions if trial.record else {}
            for role, champion in champions.items():
                ending = f"-{role}" if len(champions) > 1 else ""
                files[f"{stems[trial.treatment]}-seed{trial.seed}{ending}.toml"] = champion
        self._describe(self._identity(), list(files))
        for name, champion in files.items():
            champion.save(inside(self.path, _CHAMPIONS) / name)
