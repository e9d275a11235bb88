"""Tables that set our four methods and DISULFIND side by side."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from training.data import EUKARYOTES, Record
from training.evaluation.metrics import outcomes
from training.evaluation.report.markdown import estimate, label, number, ranged, slashed, table
from training.evaluation.report.study import METHODS, PAIRED_BONDS, Study, bond_classes, with_bonds

LANGUAGE_MODELS = ("esm", "esm-fast")
CALIBRATED = (*LANGUAGE_MODELS, "dislocate")
SHORT_PEPTIDE = 50


def headline(study: Study) -> str:
    chains = study.compared()
    paired = with_bonds(chains, PAIRED_BONDS)
    rows = []
    for method in METHODS:
        scores = study.scores(f"{method}.chains", chains)
        known = study.scores(f"{method}.chains.state-known", paired)
        others = (number(scores[index]) for index in ("Rb", "Pb", "Q2", "Qp_all"))
        rows.append([label(method), estimate(scores, "Qp"), *others, estimate(known, "Qp")])
    sizes = (
        f"{len(chains):,} chains in {len({each.family for each in chains}):,} families; "
        f"{len(with_bonds(chains)):,} have bonds, and {len(paired):,} have 2 to 5."
    )
    header = ["Method", "Qp", "Rb", "Pb", "Q2", "Qp, all chains", "Qp, state known, 2 to 5 bonds"]
    return f"{table(header, rows)}\n\n{sizes}"


def against_disulfind(study: Study) -> str:
    rows = []
    for method in METHODS[:-1]:
        run, peer = f"{method}.chains", "disulfind.chains"
        cells = [label(method)]
        for chains in (study.compared(), with_bonds(study.compared(), range(1, 6))):
            theirs = study.scores(peer, chains)["Qp"] or np.nan
            cells.append(ranged(*study.gain("Qp", run, peer, chains), "+.1f"))
            cells.append(number(study.scores(run, chains)["Qp"] / theirs, ".2f"))
        rows.append(cells)
    return table(["Method", "Gain in Qp", "Ratio", "Gain, 1 to 5 bonds", "Ratio"], rows)


def bonding_state(study: Study) -> str:
    indices = ("Q2", "Pr", "Rc", "F1", "CC", "Qprot", "Q1", "P1", "R1")
    rows = []
    for method in METHODS:
        scores = study.scores(f"{method}.chains", study.compared())
        rows.append(
            [label(method), estimate(scores, "Q2"), *(number(scores[i]) for i in indices[1:])]
        )
    return table(["Method", *indices], rows)


def by_bonds(study: Study) -> str:
    return _broken_down(study, "Bonds", bond_classes(study.compared()), ("Rb", "Pb", "Qp"))


def by_cysteines(study: Study) -> str:
    chains = study.compared()
    classes = {str(n): [e for e in chains if len(e.cysteines) == n] for n in range(2, 11)}
    classes["11 or more"] = [each for each in chains if len(each.cysteines) > 10]
    return _broken_down(study, "Cysteines", classes, ("Rb", "Pb", "Qp_all"))


def by_kingdom(study: Study) -> str:
    chains = study.compared()
    classes: dict[str, list[Record]] = {
        kingdom: [each for each in chains if each.kingdom == kingdom] for kingdom in EUKARYOTES
    }
    others = [each for each in study.chains if each.kingdom == "other" and each.fold is not None]
    classes["other"] = study.covered(others, (f"{method}.chains" for method in METHODS))
    classes[f"eukaryotic, at most {SHORT_PEPTIDE} residues"] = [
        each for each in chains if len(each.sequence) <= SHORT_PEPTIDE
    ]
    rows = [
        [
            name,
            f"{len(with_bonds(records)):,}",
            *(estimate(study.scores(f"{method}.chains", records), "Qp") for method in METHODS),
        ]
        for name, records in classes.items()
    ]
    return table(["Chains with bonds", "Number", *map(label, METHODS)], rows)


def _broken_down(
    study: Study, title: str, classes: Mapping[str, Sequence[Record]], indices: Sequence[str]
) -> str:
    rows: list[list[str | int]] = [
        [
            name,
            len(chains),
            *(slashed(study.scores(f"{m}.chains", chains), indices) for m in METHODS),
        ]
        for name, chains in classes.items()
    ]
    return table([title, "Chains", *map(label, METHODS)], rows)


def other_sets(study: Study) -> str:
    rows: list[list[str | int]] = []
    for title, name, records, indices in (
        ("New members of known families", "known-families", study.chains, ["Qp"]),
        (
            "UniProt entries with experimental bonds",
            "annotated",
            study.annotated,
            ["Rb", "Pb", "Qp"],
        ),
        ("Cytoplasmic and nuclear proteins", "intracellular", study.located, ["any_bond"]),
    ):
        runs = [f"{method}.{name}" for method in LANGUAGE_MODELS]
        shared = study.covered(records, runs)
        for index in indices:
            cells = (estimate(study.scores(run, shared), index) for run in runs)
            rows.append([title, len(shared), index.replace("any_bond", "Given any bond"), *cells])
    return table(["Set", "Proteins", "Index", *map(label, LANGUAGE_MODELS)], rows)


def localization(study: Study) -> str:
    chains = study.chain_recalls()
    rows: list[list[str | int]] = []
    for name, (size, share) in sorted(study.protein_recalls().items()):
        chain_count, chain_share = chains.get(name, (0, np.nan))
        rows.append([name, size, number(share), chain_count, number(chain_share)])
    return table(["Compartment", "Whole proteins", "Recall", "PDB chains", "Recall"], rows)


def calibration(study: Study) -> str:
    rows = []
    for method in CALIBRATED:
        for title, name, records in (
            ("Chains", "chains", study.compared()),
            ("UniProt entries", "annotated", study.annotated),
        ):
            run = f"{method}.{name}"
            if covered := study.covered(records, [run]):
                levels = outcomes(covered, study.runs[run]).values()
                errors = (number(level.calibration_error(), ".3f") for level in levels)
                rows.append([label(method), title, *errors])
    return table(["Method", "Set", "Cysteines", "Bonds", "Patterns"], rows)


def by_confidence(study: Study) -> str:
    """How often a prediction with bonds is wholly right, by the probability stated for it."""
    rows = []
    for low, high in pairwise((1.01, 0.9, 0.7, 0.5, 0.3, 0.0)):
        cells = [f"{high:g} to {min(low, 1):g}"]
        for run in (f"{method}.chains" for method in LANGUAGE_MODELS):
            chosen = {
                name
                for name, guess in study.runs[run].items()
                if guess.bonds and guess.probability is not None and high <= guess.probability < low
            }
            cells.append(_right_among(study, run, chosen))
        rows.append(cells)
    return table(["Probability of the pattern", *map(label, LANGUAGE_MODELS)], rows)


def by_distance(study: Study) -> str:
    """How often `nearest` is wholly right, by the distance to a template of several bonds."""
    rows = []
    for low, high in pairwise((0, 50, 200, 500, 1000, np.inf)):
        chosen = {
            name
            for name, guess in study.runs["nearest.chains"].items()
            if len(guess.bonds) > 1 and guess.distance is not None and low <= guess.distance < high
        }
        title = f"{low:,} or more" if high == np.inf else f"{low:,} to {high:,}"
        rows.append([title, _right_among(study, "nearest.chains", chosen)])
    return table(["Distance to the template", "`nearest`"], rows)


def _right_among(study: Study, run: str, ids: set[str]) -> str:
    scores = study.scores(run, (each for each in study.compared() if each.id in ids))
    count = int(scores.total.proteins)
    return f"{number(scores['Qp_all'], '.0f')}% of {count:,}" if count else number(np.nan)
