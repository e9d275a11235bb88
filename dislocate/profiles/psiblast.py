"""One PSI-BLAST search, of the whole database or of a query's candidates."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from dislocate.errors import ToolError
from dislocate.profiles.database import Database
from dislocate.profiles.profile import AMINO_ACIDS, Profile
from dislocate.profiles.pssm import parse_pssm
from dislocate.programs import execute
from dislocate.run import Run

INCLUSION = 0.001
# A run of three iterations saves the matrix that it made from the second one's hits. Saving
# that matrix after two spares the third search.
PARAMETERS = (
    *("-num_iterations", "2", "-save_pssm_after_last_round"),
    *("-inclusion_ethresh", str(INCLUSION), "-evalue", "0.1"),
)


def psiblast(
    sequence: str, subjects: Sequence[int] | None, database: Database, run: Run
) -> Profile:
    """Search the numbered `subjects`, or all for None, with the whole database's E-values."""
    # psiblast refuses a query that has no standard residue.
    if subjects == [] or set(sequence).isdisjoint(AMINO_ACIDS):
        return Profile.blosum(sequence)
    with tempfile.TemporaryDirectory(prefix="dislocate-") as name:
        scratch = Path(name)

        def blast(*command: str | Path | int) -> str:
            timeout = run.settings.program_timeout
            return execute(command, folder=scratch, timeout=timeout, stop=run.stop)

        # BLAST splits a database's name at spaces unless it is quoted.
        target: tuple[str | int, ...] = ("-db", f'"{database.blast}"')
        if subjects is not None:
            (scratch / "subjects").write_bytes(database.fasta(subjects))
            blast("makeblastdb", "-in", "subjects", "-dbtype", "prot", "-blastdb_version", 4)
            target = ("-db", "subjects", "-dbsize", database.residues)
        (scratch / "query").write_text(f">query\n{sequence}\n")
        table = blast(
            *("psiblast", "-query", "query", *target, *PARAMETERS),
            *("-outfmt", "6 evalue", "-out_ascii_pssm", "matrix"),
        )
        evalues = [float(line) for line in table.splitlines() if line[:1].isdigit()]
        if not any(evalue <= INCLUSION for evalue in evalues):
            return Profile.blosum(sequence)
        if (scratch / "matrix").exists():
            return parse_pssm((scratch / "matrix").read_text(), sequence)
        # The table rounds, so a best hit shown at the threshold may have fallen short of it.
        if min(evalues) == INCLUSION:
            return Profile.blosum(sequence)
        raise ToolError("tool_failed", "psiblast found homologues but wrote no matrix.")
