"""MMseqs2 picks the few database sequences that PSI-BLAST then aligns."""

from collections.abc import Sequence
from pathlib import Path

from dislocate.profiles.database import CANDIDATES, SENSITIVITY, Database
from dislocate.programs import execute
from dislocate.run import Run


def candidates(
    sequences: Sequence[str], database: Database, scratch: Path, run: Run
) -> list[list[int]]:
    """For each sequence, the ascending numbers of its best matches in the database."""

    def mmseqs(*arguments: str | Path | float) -> None:
        command = ["mmseqs", *arguments, "-v", 1]
        execute(command, folder=scratch, timeout=run.settings.program_timeout, stop=run.stop)

    (scratch / "queries.fasta").write_text("".join(f">query\n{each}\n" for each in sequences))
    # Without --dbtype, a peptide of A, C, G and T would be read as DNA.
    mmseqs("createdb", "queries.fasta", "queries", "--dbtype", 1, "--shuffle", 0)
    # Naming the index itself, and mapping it, saves rebuilding it for 40 seconds.
    mmseqs(
        *("prefilter", "queries", database.index, "hits", "--db-load-mode", 2, "--split", 1),
        *("-s", SENSITIVITY, "--max-seqs", CANDIDATES),
        *("--threads", min(run.settings.threads, len(sequences))),
    )
    # Each thread writes its own numbered file; the index counts bytes across them all.
    parts = sorted(scratch.glob("hits.[0-9]*"), key=lambda part: int(part.suffix[1:]))
    hits = b"".join(part.read_bytes() for part in parts or [scratch / "hits"])
    found = {}
    for entry in (scratch / "hits.index").read_text().splitlines():
        query, start, size = map(int, entry.split())
        lines = hits[start : start + size - 1].splitlines()
        found[query] = sorted(int(line.split()[0]) for line in lines)
    return [found[query] for query in range(len(sequences))]
