"""Building the database. It appears whole or not at all: its manifest is written last."""

import fcntl
import hashlib
import json
import shutil
import tempfile
from array import array
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from dislocate.errors import InputError, UnavailableError
from dislocate.profiles import database
from dislocate.profiles.sources import TITLES, Report, default_source, read_source, source_files
from dislocate.programs import absent, execute
from dislocate.settings import Settings

_INDEX_BYTES = 900e6
_BYTES_A_RESIDUE = 11
"""The prefilter's fixed tables, and what every file together takes for each residue."""


def build(settings: Settings, source: str | Path | None, report: Report) -> None:
    if settings.database and source is None:
        report(f"Using the BLAST database {database.version(settings)}")
        return
    if cause := absent("psiblast", "makeblastdb", "blastdbcmd", "mmseqs"):
        raise UnavailableError("unavailable", cause)
    home = database.home(settings)
    if source is None or not _is_current(settings, _origin(str(source))):
        try:
            _build_locked(settings, source, report)
        except OSError as error:
            raise UnavailableError(
                "unavailable", f"The profile database could not be built in {home}: {error}"
            ) from error
    report(f"The profile database is ready: {_manifest(home)['version']}")


def _build_locked(settings: Settings, source: str | Path | None, report: Report) -> None:
    home = database.home(settings)
    if source is None and _is_current(settings, {}):
        return
    home.mkdir(parents=True, exist_ok=True)
    with (home / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        origin = _origin(str(source or _manifest(home).get("source") or default_source()))
        if _is_current(settings, origin):
            return
        try:
            _build(settings, origin, report)
        except InputError:
            shutil.rmtree(home / "downloads")  # A download that cannot be read is fetched again.
            raise
        else:
            shutil.rmtree(home / "downloads")
        finally:
            for folder in home.glob("build-*"):
                if folder.name != _manifest(home).get("folder"):
                    shutil.rmtree(folder)


def _origin(source: str) -> dict[str, str]:
    if source in TITLES:
        return {"source": source}
    path = Path(source).expanduser().absolute()
    return {"source": str(path), "fingerprint": database.fingerprint(source_files(path))}


def _manifest(home: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((home / database.MANIFEST).read_text()))
    except (OSError, ValueError):
        return {}


def _is_current(settings: Settings, origin: dict[str, str]) -> bool:
    # Another release of MMseqs2 may not read the index.
    wanted = origin | {"mmseqs": execute(["mmseqs", "version"]).strip()}
    built = _manifest(database.home(settings))
    return bool(database.prepared(settings)) and wanted.items() <= built.items()


def _build(settings: Settings, origin: dict[str, str], report: Report) -> None:
    home, source = database.home(settings), origin["source"]
    folder = Path(tempfile.mkdtemp(prefix="build-", dir=home))
    folder.chmod(home.stat().st_mode)
    scratch, downloads = folder / "scratch", home / "downloads"
    scratch.mkdir()
    downloads.mkdir(exist_ok=True)
    count, residues, digest = _write(read_source(source, downloads, scratch, report), folder)
    if not count:
        raise InputError("bad_database", f"{source} holds no protein sequence.")
    report(f"Building the BLAST database of {count:,} distinct sequences")
    execute(
        [
            *("makeblastdb", "-in", "sequences.fasta", "-dbtype", "prot"),
            *("-out", "blast", "-blastdb_version", 4),
        ],
        folder=folder,
    )
    if count > database.CANDIDATES:
        _index(folder, residues, settings, report)
    shutil.rmtree(scratch)
    manifest = origin | {
        "mmseqs": execute(["mmseqs", "version"]).strip(),
        "folder": folder.name,
        "version": f"{TITLES.get(source, Path(source).name)} {digest}",
        "residues": residues,
        "sizes": {file.name: file.stat().st_size for file in folder.iterdir()},
    }
    (folder / database.MANIFEST).write_text(json.dumps(manifest, indent=1))
    (folder / database.MANIFEST).replace(home / database.MANIFEST)


def _write(sequences: Iterable[str], folder: Path) -> tuple[int, int, str]:
    """Write each distinct sequence once; return their number, their residues and a digest."""
    seen: set[bytes] = set()
    offsets, digest, residues = array("Q", [0]), hashlib.sha256(), 0
    with (folder / "sequences.fasta").open("wb") as fasta:
        for sequence in sequences:
            key = hashlib.sha256(sequence.encode()).digest()
            # DNA, or nothing but unknown residues, is no homologue of anything.
            if key not in seen and sequence.strip("ACGTUNX"):
                offsets.append(offsets[-1] + fasta.write(f">s{len(seen)}\n{sequence}\n".encode()))
                seen.add(key)
                digest.update(key)
                residues += len(sequence)
    (folder / "offsets").write_bytes(offsets.tobytes())
    return len(seen), residues, digest.hexdigest()[:12]


def _index(folder: Path, residues: int, settings: Settings, report: Report) -> None:
    size = _INDEX_BYTES + _BYTES_A_RESIDUE * residues
    if shutil.disk_usage(folder).free < size:
        raise OSError(f"the prefilter's index needs {size / 1e9:.1f} GB of free space")
    report(f"Building the prefilter's index (about {size / 1e9:.1f} GB of disk and of memory)")
    execute(
        ["mmseqs", "createdb", "sequences.fasta", "mmseqs", "--dbtype", 1, "--shuffle", 0, "-v", 1],
        folder=folder,
    )
    execute(
        [
            *("mmseqs", "createindex", "mmseqs", "scratch", "-s", database.SENSITIVITY),
            *("--split", 1, "--threads", settings.threads, "-v", 1),
        ],
        folder=folder,
    )
