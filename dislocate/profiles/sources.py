"""Where the database's sequences come from."""

import gzip
import re
import shutil
import urllib.request
import zlib
from collections.abc import Callable, Iterator
from http.client import HTTPException
from itertools import chain
from pathlib import Path

from Bio.SeqIO.FastaIO import SimpleFastaParser

from dislocate.errors import InputError, ToolError, UnavailableError
from dislocate.profiles.database import blast_files
from dislocate.programs import execute, find

Report = Callable[[str], None]

PACKAGE = "metastudent-data"
UNIPROT_URL = (
    "https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/complete/"
    "uniprot_sprot.fasta.gz"
)
TITLES = {"debian": "Swiss-Prot 2014_01", "uniprot": "Swiss-Prot"}


def default_source() -> str:
    return "debian" if find("apt-get") and find("dpkg-deb") else "uniprot"


def read_source(source: str, downloads: Path, scratch: Path, report: Report) -> Iterator[str]:
    """The source's sequences. A finished download stays in `downloads`, for the next attempt."""
    if source == "debian":
        return _debian(downloads, scratch, report)
    if source == "uniprot":
        return _fasta(_uniprot(downloads, scratch, report))
    if Path(source).is_file():
        return _fasta(Path(source))
    return _blast(Path(source), scratch)


def source_files(path: Path) -> list[Path]:
    if files := [path] if path.is_file() else blast_files(path):
        return files
    raise InputError(
        "bad_database",
        f"{path} is neither a FASTA file nor a protein BLAST database. "
        "The other sources are `debian` and `uniprot`.",
    )


def _debian(downloads: Path, scratch: Path, report: Report) -> Iterator[str]:
    package = downloads / f"{PACKAGE}.deb"
    if not package.exists():
        apt = ["apt-get", "-qq"]
        try:
            listing = execute([*apt, "download", "--print-uris", PACKAGE], folder=scratch)
        except ToolError:
            # A fresh system has no package lists, and only root may write the system's own.
            report("Fetching the package lists")
            (scratch / "lists" / "partial").mkdir(parents=True)
            apt += ["-o", f"Dir::State::Lists={scratch / 'lists'}", "-o", f"Dir::Cache={scratch}"]
            execute([*apt, "update"])
            listing = execute([*apt, "download", "--print-uris", PACKAGE], folder=scratch)
        report(f"Downloading Debian's {PACKAGE} ({int(listing.split()[2]) / 1e6:.0f} MB)")
        execute([*apt, "download", PACKAGE], folder=scratch)
        next(scratch.glob("*.deb")).replace(package)
    report("Unpacking Swiss-Prot")
    execute(["dpkg-deb", "--extract", package, scratch / "package"])
    for index in sorted(scratch.glob("package/**/dataset_201401/*/goasp.fasta.pin")):
        yield from _blast(index.with_suffix(""), scratch)
    shutil.rmtree(scratch / "package")


def _uniprot(downloads: Path, scratch: Path, report: Report) -> Path:
    archive = downloads / "uniprot_sprot.fasta.gz"
    if not archive.exists():
        try:
            with (
                urllib.request.urlopen(UNIPROT_URL, timeout=60) as response,
                (scratch / archive.name).open("wb") as file,
            ):
                size = int(response.headers.get("Content-Length", 0))
                report(f"Downloading UniProt's Swiss-Prot ({size / 1e6 or 100:.0f} MB)")
                shutil.copyfileobj(response, file)
                if file.tell() < size:
                    raise OSError("the transfer was cut short")
        except (OSError, HTTPException) as error:
            raise UnavailableError(
                "unavailable",
                f"{UNIPROT_URL} could not be downloaded ({error}). Try again, or fetch it "
                "another way and run `dislocate setup --database FILE`.",
            ) from error
        (scratch / archive.name).replace(archive)
    return archive


def _blast(name: Path, scratch: Path) -> Iterator[str]:
    dump = scratch / "dump"
    execute(
        [
            *("blastdbcmd", "-db", f'"{name}"', "-dbtype", "prot"),
            *("-entry", "all", "-outfmt", "%s", "-out", dump),
        ]
    )
    with dump.open() as lines:
        yield from (line.strip().replace("*", "X") for line in lines)
    dump.unlink()


def _fasta(path: Path) -> Iterator[str]:
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
            lines = (line for line in file if line.strip() and not line.startswith(";"))
            first = next(lines, "")
            if not first.startswith(">"):
                raise InputError(
                    "bad_database", f"{path} is not FASTA: it does not start with '>'."
                )
            for title, letters in SimpleFastaParser(chain([first], lines)):
                sequence = re.sub(r"[-.\s]", "", letters).upper().rstrip("*").replace("*", "X")
                if stray := re.search("[^A-Z]", sequence):
                    raise InputError(
                        "bad_database", f"In {path}, {title[:40]!r} holds {stray[0]!r}."
                    )
                yield sequence
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("bad_database", f"{path} could not be read: {error}") from error
