"""The sequence database that profiles are searched in. Importing this loads no numpy."""

import glob
import hashlib
import json
import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from dislocate.errors import UnavailableError
from dislocate.programs import absent
from dislocate.settings import Settings

CANDIDATES = 500
"""How many sequences the prefilter passes on. A database no larger needs no prefilter."""
SENSITIVITY = 7.5
MANIFEST = "database.json"


@dataclass(frozen=True)
class Database:
    blast: Path
    """The BLAST database's name, without a suffix."""
    version: str
    residues: int = 0
    indexed: bool = False
    """Whether it has the prefilter's files, as a large one built by `prepare` does."""

    @property
    def index(self) -> Path:
        return self.blast.with_name("mmseqs.idx")

    def fasta(self, numbers: Iterable[int]) -> bytes:
        """The records with the given 0-based numbers."""
        records = []
        with (
            self.blast.with_name("offsets").open("rb", buffering=0) as offsets,
            self.blast.with_name("sequences.fasta").open("rb", buffering=0) as sequences,
        ):
            for number in numbers:
                offsets.seek(8 * number)
                start, end = struct.unpack("=2Q", offsets.read(16))
                sequences.seek(start)
                records.append(sequences.read(end - start))
        return b"".join(records)


def home(settings: Settings) -> Path:
    return settings.cache_dir.absolute() / "database"


def blast_files(name: Path) -> list[Path]:
    """The files of the protein BLAST database with this name; none if there is no such database."""
    files = sorted(name.parent.glob(f"{glob.escape(name.name)}.*"))
    if not {f"{name.name}.pin", f"{name.name}.pal"} & {file.name for file in files}:
        return []
    return [file for file in files if file.suffix in {".pal", ".pin", ".psq"}]


def fingerprint(files: Iterable[Path]) -> str:
    """Changes when one of the files does, without reading them."""
    facts = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]


def prepared(settings: Settings) -> Database | None:
    """What `prepare` built, if all of it is still there."""
    try:
        manifest = json.loads((home(settings) / MANIFEST).read_text())
        folder = home(settings) / manifest["folder"]
        if any((folder / name).stat().st_size != size for name, size in manifest["sizes"].items()):
            return None
        indexed = "mmseqs.idx" in manifest["sizes"]
        return Database(folder / "blast", manifest["version"], manifest["residues"], indexed)
    except (OSError, ValueError, KeyError):
        return None


def open_database(settings: Settings) -> Database:
    """The database that the settings choose; `UnavailableError` says what is lacking."""
    database: Database | None
    if settings.database:
        name = settings.database.absolute()
        if not (files := blast_files(name)):
            raise UnavailableError(
                "unavailable",
                f"DISLOCATE_DATABASE names {name}, which is not a protein BLAST database. "
                "For a FASTA file, unset it and run `dislocate setup --database FILE`.",
            )
        database = Database(name, f"{name.name} {fingerprint(files)}")
    elif not (database := prepared(settings)):
        raise UnavailableError(
            "unavailable",
            "The profile database is not prepared: run `dislocate setup --method dislocate`.",
        )
    narrowing = ["makeblastdb", "mmseqs"] if settings.prefilter and database.indexed else []
    if cause := absent("psiblast", *narrowing):
        raise UnavailableError("unavailable", cause)
    return database


def missing(settings: Settings) -> str | None:
    """What keeps profiles from being made and the command that mends it, or None."""
    try:
        open_database(settings)
    except UnavailableError as error:
        return error.message
    return None


def version(settings: Settings) -> str:
    return open_database(settings).version


def prepare(
    settings: Settings, source: str | Path | None, report: Callable[[str], None] = lambda _: None
) -> None:
    """Build the database from `debian`, `uniprot`, a FASTA file or a BLAST database.

    With no source, keep the database that is there, or else take the system's default.
    """
    from dislocate.profiles.building import build

    build(settings, source, report)
