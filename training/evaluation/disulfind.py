"""The real DISULFIND (Debian `disulfinder`), run on our profiles.

Its models are the published ones. They were trained on PDB chains and on SP39, so unlike our
methods it may have seen the proteins that it is scored on.
"""

from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from dislocate.profiles.profile import Profile
from dislocate.profiles.pssm import format_pssm
from dislocate.programs import execute
from dislocate.query import Query
from dislocate.run import Run
from training.data import Record, load
from training.evaluation.guesses import GUESS_JSON, Guess, Guesses
from training.profiles import profiles_of

_NAME = "query"


def disulfind(profile: Profile, run: Run, bonded: Collection[int] | None = None) -> Guess:
    """Predict from a profile; with `bonded`, a set of positions, only the pairing.

    DISULFIND pairs five bonds at most. It leaves the cysteines of a chain with more unpaired.
    """
    query = Query(profile.sequence)
    positions = [query.position(rank) for rank in range(len(query.offsets))]
    if not positions:
        return Guess()
    with TemporaryDirectory() as name:
        folder = Path(name)
        # It reads the percentages, so where nothing aligned it is given the residue itself.
        filled = replace(profile, matrix=profile.matrix.copy())
        filled.percentages[:] = (100 * profile.frequencies()).round()
        (folder / _NAME).write_text(format_pssm(filled))
        (folder / "out").mkdir()
        command = ["disulfinder", "-a", "1", "-p", _NAME, "-o", "out", "-r", "work"]
        if bonded is not None:
            states = folder / "work/Predictions/Bondstate/Viterbi" / _NAME
            states.parent.mkdir(parents=True)
            states.write_text("".join(f"{int(each in bonded)}\n" for each in positions))
            command.append("-C")
        execute(command, folder=folder, timeout=run.settings.program_timeout, stop=run.stop)
        return _guess((folder / "work/Predictions/All" / _NAME).read_text(), positions)


def evaluate(data: Path, run: Run) -> Iterator[tuple[str, Guesses]]:
    chains = [
        each
        for each in load(data, "chains")
        if each.reliable and each.fold is not None and (each.eukaryotic or each.bonds)
    ]
    yield "disulfind.chains", disulfind_guesses(chains, run)
    bonded = [each for each in chains if each.bonds and each.eukaryotic]
    yield "disulfind.chains.state-known", disulfind_guesses(bonded, run, state_known=True)
    if (data / "sp39.jsonl.gz").exists():
        yield "disulfind.sp39", disulfind_guesses(load(data, "sp39"), run, state_known=True)


def disulfind_guesses(records: Sequence[Record], run: Run, *, state_known: bool = False) -> Guesses:
    """Each answer is kept in `run.cache`, because several experiments build on it."""
    profiles = profiles_of(records, run)

    def predict(record: Record) -> Guess:
        profile, bonded = profiles[record.sequence], record.bonded if state_known else None
        key = sha256(f"disulfind{bonded}{format_pssm(profile)}".encode()).hexdigest()
        if stored := run.cache.get(key):
            return GUESS_JSON.validate_json(stored)
        guess = disulfind(profile, run, bonded)
        run.cache.put(key, GUESS_JSON.dump_json(guess))
        return guess

    with ThreadPoolExecutor(run.settings.threads) as pool:
        return dict(zip((each.id for each in records), pool.map(predict, records), strict=True))


def _guess(summary: str, positions: Sequence[int]) -> Guess:
    """After `#bonds`, each cysteine's state and two posteriors; after `#bridges`, a confidence
    and then pairs, which count the bonded cysteines from 1."""
    states, _, bridges = summary.removeprefix("#bonds").partition("#bridges")
    rows = [line.split() for line in states.strip().splitlines()]
    bonded = [position for position, row in zip(positions, rows, strict=True) if row[0] == "1"]
    ends = [bonded[int(number) - 1] for number in bridges.split()[1:]]
    return Guess(
        bonds=tuple(sorted((min(p), max(p)) for p in zip(ends[::2], ends[1::2], strict=True))),
        cysteine_probability=tuple(float(row[2]) for row in rows),
        unpaired=tuple(sorted(set(bonded) - set(ends))),
    )
