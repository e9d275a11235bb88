"""Whether each of the papers' findings holds on our data."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan

from training.data import Record
from training.evaluation.report.markdown import ranged, table
from training.evaluation.report.savojardo import CRF, OBSERVED, PREDICTED, PSSM, observed_chains
from training.evaluation.report.study import Study, with_bonds
from training.evaluation.report.vincent import CLASSIFIER, DISULFIND

_KERNEL = "nearest.chains.kernel"
_AFTER_DISULFIND = "nearest.chains.after-disulfind"


@dataclass(frozen=True)
class Finding:
    """That `run` scores above `over`, by the `published` number of points: the smaller one, where
    the paper has two."""

    claim: str
    index: str
    published: int
    run: str
    over: str
    records: Sequence[Record]


def savojardo_findings(study: Study) -> str:
    chains, matched = study.eukaryotic, observed_chains(study)
    three_or_four = with_bonds(chains, (3, 4))
    return _judged(
        study,
        Finding("The grammar beats a plain CRF", "Qprot", 4, PSSM, CRF, chains),
        Finding("The same, by cysteine", "Q2", 3, PSSM, CRF, chains),
        Finding("Observed localization helps", "Qprot", 4, OBSERVED, PSSM, matched),
        Finding("Predicted localization helps", "Qprot", 3, PREDICTED, PSSM, chains),
        Finding("The same, by cysteine", "Q2", 2, PREDICTED, PSSM, chains),
        Finding("The same, by pattern", "Qp", 2, PREDICTED, PSSM, chains),
        Finding("DISLOCATE beats kernel + 1-NN", "Qp", 16, PREDICTED, _KERNEL, chains),
        Finding("DISLOCATE beats DISULFIND + 1-NN", "Qp", 14, PREDICTED, _AFTER_DISULFIND, chains),
        Finding("Kernel + 1-NN wins at 3 and 4 bonds", "Qp", 3, _KERNEL, PREDICTED, three_or_four),
    )


def vincent_findings(study: Study) -> str:
    chains, separation = study.eukaryotic, "nearest.sp39.separation"
    simple, summed = "nearest.chains.d-simple", "nearest.chains.with-disulfind"
    positive, frequencies = "nearest.chains.positive", f"{CLASSIFIER}-frequencies"
    return _judged(
        study,
        Finding("The kernel is ahead of DISULFIND", "Q1", 1, CLASSIFIER, DISULFIND, chains),
        Finding("PSSMs are ahead of frequencies", "Q2", 1, CLASSIFIER, frequencies, chains),
        Finding("The kernel beats D-simple", "Q2", 5, CLASSIFIER, simple, chains),
        Finding("Summed margins beat the kernel", "Q2", 1, summed, CLASSIFIER, chains),
        Finding("Summed margins beat DISULFIND", "Q2", 1, summed, DISULFIND, chains),
        Finding("1-NN beats DISULFIND on bonded chains", "Qp", 11, positive, DISULFIND, chains),
        Finding("DISULFIND's state helps it there", "Qp", 3, _AFTER_DISULFIND, positive, chains),
        Finding("Profiles help 1-NN on SP39", "Qp", 2, "nearest.sp39", separation, study.sp39),
        Finding("Kernel + 1-NN beats DISULFIND", "Qp", 14, _KERNEL, DISULFIND, chains),
        Finding("DISULFIND + 1-NN beats kernel + 1-NN", "Qp", 2, _AFTER_DISULFIND, _KERNEL, chains),
    )


def verdict(published: float, interval: tuple[float, float]) -> str:
    low, high = interval
    if isnan(low):
        return "not measured"
    if low > 0:
        return "holds, but smaller" if high < published else "holds"
    if high < 0:
        return "**reversed**"
    return "**does not reproduce**" if high < published else "undecided"


def _judged(study: Study, *findings: Finding) -> str:
    rows = []
    for each in findings:
        gain, interval = study.gain(each.index, each.run, each.over, each.records)
        figures = f"+{each.published}", ranged(gain, interval, "+.1f")
        rows.append([each.claim, each.index, *figures, verdict(each.published, interval)])
    return table(["Finding", "Index", "Published gain", "Our gain", ""], rows)
