"""Redundancy and homology among sequences, by MMseqs2."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from dislocate.programs import execute
from dislocate.run import Run
from training.dataset.families import Homologues

E_VALUE = 0.001
SENSITIVITY = 7.5
"""MMseqs2's highest preset."""
_MOST_HITS = 100_000
"""The default of 300 would hide homologues in large families, such as antibodies."""
_OVERLAP = 0.5
"""Identity counts when the alignment covers this much of the shorter sequence."""


def distinct(sequences: Sequence[str], identity: float, run: Run) -> list[str]:
    """The first sequence of each cluster at this identity, over 80% of both lengths."""
    options = ("--min-seq-id", identity, "-c", 0.8, "--cov-mode", 0)
    command = ("easy-linclust", "in.fasta", "out", "tmp", *options)
    clusters = defaultdict(list)
    for centre, member in _mmseqs(sequences, command, "out_cluster.tsv", run):
        clusters[centre].append(int(member))
    return [sequences[index] for index in sorted(map(min, clusters.values()))]


def homologues(sequences: Sequence[str], run: Run, sensitivity: float = SENSITIVITY) -> Homologues:
    """Search all against all. A hit in either direction counts for both sequences."""
    columns = "query,target,fident,qcov,tcov"
    options = ("-s", sensitivity, "-e", E_VALUE, "--max-seqs", _MOST_HITS, "--alignment-mode", 3)
    files = ("in.fasta", "in.fasta", "out.tsv", "tmp")
    command = ("easy-search", *files, *options, "--format-output", columns)
    found: dict[str, dict[str, float]] = {sequence: {} for sequence in sequences}
    for query, target, share, *covered in _mmseqs(sequences, command, "out.tsv", run):
        one, other = sequences[int(query)], sequences[int(target)]
        identity = float(share) if max(map(float, covered)) >= _OVERLAP else 0.0
        found[one][other] = found[other][one] = max(identity, found[one].get(other, 0.0))
    return found


def _mmseqs(
    sequences: Sequence[str], command: Sequence[str | float], output: str, run: Run
) -> Iterator[list[str]]:
    """The rows of the output table, in which a sequence is named by its index."""
    if not sequences:
        return
    with TemporaryDirectory() as name:
        folder = Path(name)
        with (folder / "in.fasta").open("w") as fasta:
            fasta.writelines(f">{index}\n{each}\n" for index, each in enumerate(sequences))
        common = ("--dbtype", 1, "--threads", run.settings.threads, "-v", 1)
        execute(["mmseqs", *command, *common], folder=folder, stop=run.stop)
        with (folder / output).open() as table:
            yield from (line.split() for line in table)
