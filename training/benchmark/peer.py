"""The peer: three iterations of PSI-BLAST on the whole database, then DISULFIND."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from dislocate.profiles.database import open_database
from dislocate.profiles.profile import Profile
from dislocate.profiles.pssm import parse_pssm
from dislocate.programs import execute
from dislocate.run import Run
from training.data import Record
from training.evaluation.disulfind import disulfind


def run_peer(records: Sequence[Record], run: Run) -> None:
    """A protein for each core, the longest first, or every core for a single protein."""
    cores = run.settings.threads

    def predict(sequence: str) -> None:
        with TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "query").write_text(f">query\n{sequence}\n")
            command: list[str | float] = [
                *("psiblast", "-query", "query", "-db", f'"{open_database(run.settings).blast}"'),
                *("-num_iterations", 3, "-inclusion_ethresh", 0.001, "-outfmt", "6 evalue"),
                *("-out_ascii_pssm", "matrix", "-num_threads", max(1, cores // len(records))),
            ]
            execute(command, folder=folder, timeout=run.settings.program_timeout)
            matrix = folder / "matrix"
            found = matrix.exists() and parse_pssm(matrix.read_text(), sequence)
        disulfind(found or Profile.blosum(sequence), run)

    with ThreadPoolExecutor(cores) as pool:
        list(pool.map(predict, sorted((each.sequence for each in records), key=len, reverse=True)))
