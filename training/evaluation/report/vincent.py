"""Tables 2 to 6 of Vincent and others (2008) on our chains, with the published figures."""

from collections.abc import Sequence

from training.evaluation.report.markdown import ABSENT, number, table
from training.evaluation.report.savojardo import (
    VINCENT_PIPELINES,
    beside_published,
    paired_classes,
    up_to,
)
from training.evaluation.report.study import Study, with_bonds

CLASSIFIER = "nearest.chains.classifier"
DISULFIND = "disulfind.chains"


def table_2(study: Study) -> str:
    return _classification(
        study,
        ("Q1", "P1", "R1"),
        [
            ("All-pairs kernel, PSSM", CLASSIFIER, "87 83 77", "82 79 67"),
            ("All-pairs kernel, frequencies", f"{CLASSIFIER}-frequencies", "86 83 75", "82 80 64"),
            ("DISULFIND", DISULFIND, "86 82 73", "81 80 63"),
            ("D-simple, by majority", "nearest.chains.d-simple-majority", "85 81 74", "82 81 64"),
            ("GRHCRF", "dislocate.chains", "", ""),
        ],
    )


def table_3(study: Study) -> str:
    frequencies, summed = f"{CLASSIFIER}-frequencies", "nearest.chains.with-disulfind"
    return _classification(
        study,
        ("Q2", "Pr", "Rc"),
        [
            ("All-pairs kernel, PSSM", CLASSIFIER, "88.8 83.8 87.7", "86.1 79.0 82.8"),
            ("All-pairs kernel, frequencies", frequencies, "87.7 83.1 85.1", "85.3 78.6 80.5"),
            ("DISULFIND", DISULFIND, "88.6 87.4 82.1", "86.5 83.0 77.5"),
            ("D-simple", "nearest.chains.d-simple", "82.2 77.0 76.4", "81.3 74.5 71.5"),
            ("All-pairs kernel + DISULFIND", summed, "89.9 87.8 85.5", "87.0 82.6 80.2"),
            ("GRHCRF", "dislocate.chains", "", ""),
            ("All-pairs kernel + GRHCRF", "nearest.chains", "", ""),
        ],
    )


def _classification(
    study: Study, indices: Sequence[str], methods: Sequence[tuple[str, str, str, str]]
) -> str:
    chains = study.covered(study.eukaryotic, (run for _, run, *_ in methods))
    rows = []
    for title, run, *published in methods:
        scores = study.scores(run, chains)
        ours = " / ".join(number(scores[index]) for index in indices)
        rows.append([title, ours, *(" / ".join(each.split()) or ABSENT for each in published)])
    return table(["Method", "Our chains", "Published, PDBselect", "Published, SPX−"], rows)


def table_4(study: Study) -> str:
    published = {
        "1-NN": ("nearest.chains.positive", "65 61 58, 59 61 52, 70 71 63, 58 59 42, 60 59 52"),
        "DISULFIND": (DISULFIND, "66 62 59, 53 54 49, 46 46 35, 24 24 9, 49 48 41"),
        "DISULFIND + 1-NN": (
            "nearest.chains.after-disulfind",
            "68 63 59, 68 69 63, 73 73 64, 59 59 48, 64 62 55",
        ),
    }
    columns = {title: (run, rows.split(", ")) for title, (run, rows) in published.items()}
    return beside_published(study, "Bonds", up_to(with_bonds(study.eukaryotic), 4), columns)


def table_5(study: Study) -> str:
    columns = {
        "1-NN": ("nearest.sp39", ["76 76", "66 55", "53 38", "39 18", "64 55"]),
        "Separation profile alone": (
            "nearest.sp39.separation",
            ["73 73", "66 55", "49 33", "36 17", "62 53"],
        ),
        "Tuple kernel alone": ("nearest.sp39.tuple", []),
        "DISULFIND": ("disulfind.sp39", ["73 73", "51 41", "37 24", "30 13", "49 44"]),
    }
    return beside_published(study, "Bonds", paired_classes(study.sp39), columns, ("Rb", "Qp"))


def table_6(study: Study) -> str:
    columns = {
        **VINCENT_PIPELINES,
        "DISULFIND": (DISULFIND, ["30 30 30", "38 39 36", "27 27 15", "30 30 10", "29 29 23"]),
        "GRHCRF + 1-NN": ("nearest.chains.grhcrf", []),
        "Summed margins + 1-NN": ("nearest.chains", []),
    }
    return beside_published(study, "Bonds", up_to(study.eukaryotic, 4), columns)
