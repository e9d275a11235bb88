"""Out-of-fold predictions, decoded by the code that users run.

Whatever is fitted after the networks, the calibration and the first look's threshold, is fitted
again for each split on proteins that have no homologue among those which test it.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from dislocate.methods.esm.calibration import Calibration, Opinion, Verdict
from dislocate.methods.esm.decoding import decode
from dislocate.methods.esm.stages import ACCURATE, FIRST_LOOK, Stage
from dislocate.options import Options
from dislocate.query import build_query
from training.data import GROUPS, Record
from training.esm.calibrating import Case, calibrate
from training.esm.examples import Labelled
from training.evaluation.guesses import Guess, Guesses

FIRST_LOOK_LOSS = 0.001
"""The share of windows with a bond for the large encoder to find that the first look may spare."""


class Validation:
    def __init__(
        self, examples: Sequence[Labelled], records: Mapping[str, Record], folder: Path
    ) -> None:
        """`records` are the chains and annotated entries; `folder` has one for each encoder."""
        self.examples, self.records, self.folder = examples, records, folder
        self.calibration = cache(self._calibration)
        self.opinions = cache(self._opinions)
        self.windows: dict[tuple[str, int], list[int]] = defaultdict(list)
        """Of each protein, in each split that it tests."""
        for index, example in enumerate(examples):
            for split in example.tests:
                self.windows[example.id, split].append(index)

    def _opinions(self, stage: Stage) -> dict[tuple[int, int], Opinion]:
        found = {}
        with np.load(self.folder / stage.encoder / "scores.npz") as stored:
            for name, values in stored.items():
                index, split = map(int, name.split("."))
                found[index, split] = Opinion(
                    values[:, :-1].astype(float), values[:, -1].astype(float)
                )
        return found

    def cases(self, stage: Stage, split: int) -> list[Case]:
        """The reliably labelled windows that `split` may learn from, with out-of-fold opinions."""
        return [
            (self.examples[index], opinion)
            for (index, tested), opinion in self.opinions(stage).items()
            if tested < GROUPS and split in self.examples[index].trains
            if self.records[self.examples[index].id].reliable
        ]

    def _calibration(self, stage: Stage, split: int) -> Calibration:
        cases = self.cases(stage, split)
        eukaryotic = [case for case in cases if self.records[case[0].id].eukaryotic]
        calibration = calibrate(eukaryotic or cases, cases)
        if stage != FIRST_LOOK:
            return calibration
        judge = self.calibration(ACCURATE, split)
        peaks = [
            look.states()[0].max()
            for (example, look), (_, seen) in zip(cases, self.cases(ACCURATE, split), strict=True)
            if _finds_a_bond(example, judge.verdict(seen))
        ]
        threshold = float(np.quantile(peaks, FIRST_LOOK_LOSS, method="lower")) if peaks else None
        return calibration.model_copy(update={"spare_below": threshold})

    def guesses(
        self,
        stage: Stage,
        tested: Iterable[tuple[Record, int]],
        *,
        first_look: bool = True,
        state_known: bool = False,
    ) -> Guesses:
        guesses = {}
        for record, split in tested:
            known = Options(bonded=record.bonded, state_known=True) if state_known else Options()
            verdicts = (
                self._verdict(stage, index, split, first_look)
                for index in self.windows[record.id, split]
            )
            call = decode(build_query(record.sequence, known), verdicts)
            guesses[record.id] = Guess.of_call(call, record.sequence)
        return guesses

    def _verdict(
        self, stage: Stage, index: int, split: int, first_look: bool
    ) -> tuple[range, Verdict]:
        look = self.opinions(FIRST_LOOK)[index, split]
        if first_look and self.calibration(FIRST_LOOK, split).spares(look):
            stage = FIRST_LOOK
        example, opinion = self.examples[index], self.opinions(stage)[index, split]
        window = range(example.start, example.start + len(example.sequence))
        return window, self.calibration(stage, split).verdict(opinion)

    def tested(self, records: Iterable[Record], splits: Iterable[int]) -> list[tuple[Record, int]]:
        splits = list(splits)
        return [(each, s) for each in records for s in splits if (each.id, s) in self.windows]


def _finds_a_bond(example: Labelled, verdict: Verdict) -> bool:
    rank = {offset: index for index, offset in enumerate(example.offsets)}
    return any(verdict.gains[rank[a], rank[b]] > 0 for a, b in example.bonds)
