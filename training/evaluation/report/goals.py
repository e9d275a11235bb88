"""The accuracy that the project set out to reach, beside what was measured."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isnan, nan
from statistics import fmean

from training.data import Record
from training.evaluation.metrics import outcomes
from training.evaluation.report.markdown import label, number, ranged, table
from training.evaluation.report.study import PAIRED_BONDS, Study, with_bonds


@dataclass(frozen=True)
class Goal:
    method: str
    measure: str
    bound: float
    value: float
    interval: tuple[float, float] | None = None
    ceiling: bool = False
    """The value must stay at or below the bound, not reach it."""
    style: str = ".1f"

    def row(self) -> list[str]:
        met = self.value <= self.bound if self.ceiling else self.value >= self.bound
        return [
            label(self.method),
            self.measure,
            f"{'≤' if self.ceiling else '≥'} {self.bound:g}",
            ranged(self.value, self.interval, self.style)
            if self.interval
            else number(self.value, self.style),
            "not measured" if isnan(self.value) else "met" if met else "**missed**",
        ]


def goals(study: Study) -> str:
    found = [*_esm(study), *_dislocate(study), *_nearest(study)]
    return table(["Method", "Measure", "Goal", "Measured", ""], (goal.row() for goal in found))


def _index_goal(
    study: Study, run: str, index: str, records: Sequence[Record], measure: str, bound: float
) -> Goal:
    scores = study.scores(run, records)
    method = run.partition(".")[0]
    return Goal(method, measure, bound, scores[index], scores.interval(index), index == "any_bond")


def _esm(study: Study) -> Iterator[Goal]:
    chains = study.eukaryotic
    for index, bound in (("Qp", 75), ("Rb", 86), ("Pb", 86), ("Q2", 95)):
        yield _index_goal(study, "esm.chains", index, chains, f"{index}, unseen families", bound)
    measure = "Qp, new members of known families"
    yield _index_goal(study, "esm.known-families", "Qp", study.chains, measure, 86)
    for index in ("Rb", "Pb"):
        measure = f"{index}, UniProt entries"
        yield _index_goal(study, "esm.annotated", index, study.annotated, measure, 87)
    measure = "Cytoplasmic and nuclear proteins given any bond"
    yield _index_goal(study, "esm.intracellular", "any_bond", study.located, measure, 4)
    bonds = outcomes(study.covered(chains, ["esm.chains"]), study.runs["esm.chains"])["bond"]
    error = bonds.calibration_error()
    yield Goal("esm", "Calibration error of bonds", 0.05, error, ceiling=True, style=".3f")
    compared = study.covered(chains, ["esm.chains", "disulfind.chains"])
    ours, theirs = (study.scores(f"{m}.chains", compared)["Qp"] for m in ("esm", "disulfind"))
    yield Goal("esm", "Qp as a multiple of DISULFIND's", 3, ours / (theirs or nan), style=".2f")
    yield _index_goal(study, "esm-fast.chains", "Qp", chains, "Qp, unseen families", 61)
    for method in ("esm", "esm-fast"):
        cost = study.gain("Qp", f"{method}.chains.no-first-look", f"{method}.chains", chains)
        yield Goal(method, "Qp lost to the first look", 0.5, *cost, ceiling=True)


def _dislocate(study: Study) -> Iterator[Goal]:
    chains, run = study.eukaryotic, "dislocate.chains"
    yield _index_goal(study, run, "Q2", chains, "Q2", 86)
    paired, measure = with_bonds(chains, PAIRED_BONDS), "Qp, state known, 2 to 5 bonds"
    yield _index_goal(study, f"{run}.state-known", "Qp", paired, measure, 46)
    yield _index_goal(study, run, "Qp", chains, "Qp", 32)
    recalls = {name: share for name, (_, share) in study.protein_recalls().items()}
    mean = fmean(recalls.values()) if recalls else nan
    yield Goal("dislocate", "Localization, mean recall", 62, mean)
    yield Goal("dislocate", "Localization, secretory recall", 85, recalls.get("secretory", nan))
    sample = with_bonds(study.covered(study.chains, [f"{run}.full-search"]))
    cost = study.gain("Qp", f"{run}.full-search", run, sample)
    measure = f"Qp lost to the prefilter, on {len(sample)} bonded chains"
    yield Goal("dislocate", measure, 2, *cost, ceiling=True)


def _nearest(study: Study) -> Iterator[Goal]:
    chains = study.eukaryotic
    yield _index_goal(study, "nearest.sp39", "Qp", study.sp39, "Qp on SP39, state known", 50)
    gain = study.gain("Qp", "nearest.sp39", "nearest.sp39.separation", study.sp39)
    yield Goal("nearest", "The same, above the separation profile alone", 0, *gain)
    measure = "Q1 of the all-pairs kernel"
    yield _index_goal(study, "nearest.chains.classifier", "Q1", chains, measure, 82)
    gain = study.gain("Qp", "nearest.chains", "disulfind.chains", chains)
    yield Goal("nearest", "Qp above DISULFIND's", 0, *gain)
