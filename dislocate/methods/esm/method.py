"""`esm` and `esm-fast`: a first look at each window, then the larger encoder where it is needed."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from dislocate.encoder.catalogue import ENCODERS
from dislocate.encoder.session import encode, open_session
from dislocate.methods.call import Call
from dislocate.methods.esm.calibration import Calibration, Opinion, Verdict
from dislocate.methods.esm.decoding import decode
from dislocate.methods.esm.features import layout
from dislocate.methods.esm.stages import ACCURATE, FAST, FIRST_LOOK, NETWORK_FILE, Stage
from dislocate.methods.esm.windows import windows
from dislocate.query import Query
from dislocate.run import Run
from dislocate.settings import Settings


@dataclass(frozen=True)
class Reader:
    """A stage with its files at hand. They are loaded when first used."""

    stage: Stage
    settings: Settings

    def calibration(self) -> Calibration:
        return Calibration.load(self.settings.models_dir / self.stage.model)

    def opinion(self, window: str) -> Opinion:
        threads = self.settings.threads
        encoder = open_session(ENCODERS[self.stage.encoder].path(self.settings), threads)
        network = open_session(self.settings.models_dir / self.stage.model / NETWORK_FILE, threads)
        ends, separation = layout(len(window), np.array(Query(window).offsets))
        inputs = encode(encoder, window)._asdict() | {"ends": ends, "separation": separation}
        return Opinion(*(each.astype(float) for each in network.run(Opinion._fields, inputs)))


def predict_accurate(query: Query, evidence: None, run: Run) -> Call:
    return decode(query, _verdicts(ACCURATE, query, run))


def predict_fast(query: Query, evidence: None, run: Run) -> Call:
    return decode(query, _verdicts(FAST, query, run))


def _verdicts(stage: Stage, query: Query, run: Run) -> Iterator[tuple[range, Verdict]]:
    small, large = Reader(FIRST_LOOK, run.settings), Reader(stage, run.settings)
    for window in windows(len(query.sequence), query.offsets):
        ranks = range(*(bisect_left(query.offsets, end) for end in (window.start, window.stop)))
        if not ranks:
            continue
        run.check_stop()
        residues = query.sequence[window.start : window.stop]
        if run.settings.first_look and query.constraints.bonded.isdisjoint(ranks):
            look, calibration = small.opinion(residues), small.calibration()
            if calibration.spares(look):
                yield window, calibration.verdict(look)
                continue
        yield window, large.calibration().verdict(large.opinion(residues))
