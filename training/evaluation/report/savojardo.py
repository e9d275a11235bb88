"""Tables 2 to 6 of Savojardo and others (2011) on our chains, with the published figures."""

from collections.abc import Mapping, Sequence

from training.data import Record
from training.evaluation.report.markdown import slashed, table
from training.evaluation.report.study import PAIRED_BONDS, Study, with_bonds

CRF = "dislocate.chains.crf"
PSSM = "dislocate.chains.no-localization"
OBSERVED = "dislocate.chains.observed-localization"
PREDICTED = "dislocate.chains"
BOND_INDICES = ("Rb", "Pb", "Qp")

Columns = Mapping[str, tuple[str, Sequence[str]]]
"""For each column's title, its run and the published figures of each row."""


def beside_published(
    study: Study,
    title: str,
    classes: Mapping[str, Sequence[Record]],
    columns: Columns,
    indices: Sequence[str] = BOND_INDICES,
) -> str:
    rows: list[list[str | int]] = []
    for row, (name, records) in enumerate(classes.items()):
        shared = study.covered(records, (run for run, _ in columns.values()))
        cells = (
            slashed(study.scores(run, shared), indices, published[row] if published else "")
            for run, published in columns.values()
        )
        rows.append([name, len(shared), *cells])
    return table([title, "Chains", *columns], rows)


def up_to(records: Sequence[Record], bonds: int) -> dict[str, Sequence[Record]]:
    return {str(n): with_bonds(records, [n]) for n in range(1, bonds + 1)} | {"All": records}


def paired_classes(records: Sequence[Record]) -> dict[str, Sequence[Record]]:
    classes: dict[str, Sequence[Record]] = {str(n): with_bonds(records, [n]) for n in PAIRED_BONDS}
    return classes | {"2 to 5": with_bonds(records, PAIRED_BONDS)}


def observed_chains(study: Study) -> list[Record]:
    """The chains that match a protein of known localization."""
    guesses = study.runs[OBSERVED]
    return [e for e in study.eukaryotic if e.id in guesses and guesses[e.id].compartment]


def table_2(study: Study) -> str:
    indices = ("Qprot", "CC", "Q2", "Pr", "Rc", "F1")
    matched = observed_chains(study)
    rows: list[list[str | int]] = []
    for title, run, records, published in (
        ("CRF", CRF, study.eukaryotic, "79 70 88 84 73 78"),
        ("GRHCRF", PSSM, study.eukaryotic, "83 80 91 91 83 87"),
        ("GRHCRF, predicted localization", PREDICTED, study.eukaryotic, "86 83 93 91 86 87"),
        ("Matched chains: GRHCRF", PSSM, matched, ""),
        ("Matched chains: predicted localization", PREDICTED, matched, ""),
        ("Matched chains: observed localization", OBSERVED, matched, "87 85 93 92 87 90"),
    ):
        scores = study.scores(run, records)
        figures = zip(indices, published.split() or [""] * len(indices), strict=True)
        cells = (slashed(scores, [index], figure) for index, figure in figures)
        rows.append([title, int(scores.total.proteins), *cells])
    return table(["Model", "Chains", *indices], rows)


def table_3(study: Study) -> str:
    columns = {
        "SVR": ("dislocate.chains.state-known", ["75 75", "60 48", "57 44", "46 19", "60 54"]),
        "1-NN": ("nearest.chains.state-known", []),
        "DISULFIND": ("disulfind.chains.state-known", []),
    }
    return beside_published(study, "Bonds", paired_classes(study.eukaryotic), columns, ("Rb", "Qp"))


def table_4(study: Study) -> str:
    without = "80 38 72, 64 50 60, 46 41 34, 52 35 33, 39 39 15, 52 41 34"
    predicted = "83 46 76, 67 52 61, 47 41 35, 52 37 35, 39 39 15, 52 42 36"
    columns = _with_and_without(without, predicted)
    return beside_published(study, "Bonds", up_to(study.eukaryotic, 5), columns)


def table_5(study: Study) -> str:
    without = (
        "48 64 92, 19 33 89, 58 68 85, 43 67 86, 47 45 76, "
        "49 58 86, 48 46 73, 38 46 89, 46 46 60, 47 51 83"
    )
    predicted = (
        "75 44 96, 41 62 93, 58 68 85, 43 67 86, 48 46 76, "
        "45 55 85, 47 44 74, 56 56 90, 47 46 60, 49 48 86"
    )
    chains = [each for each in study.eukaryotic if len(each.cysteines) <= 10]
    classes = {str(n): [e for e in chains if len(e.cysteines) == n] for n in range(2, 11)}
    columns, indices = _with_and_without(without, predicted), ("Rb", "Pb", "Qp_all")
    return beside_published(study, "Cysteines", classes | {"2 to 10": chains}, columns, indices)


def table_6(study: Study) -> str:
    without = "90 69 88, 70 54 69, 60 54 53, 46 36 30, 60 51 50"
    predicted = "92 74 90, 71 60 70, 63 54 55, 48 37 32, 62 52 53"
    columns = {**_with_and_without(without, predicted), **VINCENT_PIPELINES}
    return beside_published(study, "Bonds", up_to(study.eukaryotic, 4), columns)


VINCENT_PIPELINES: Columns = {
    "Kernel + 1-NN": (
        "nearest.chains.kernel",
        ["30 30 27", "51 54 47", "63 65 58", "50 51 40", "43 44 37"],
    ),
    "DISULFIND + 1-NN": (
        "nearest.chains.after-disulfind",
        ["30 30 30", "51 51 49", "66 67 61", "48 49 37", "43 44 39"],
    ),
}
"""The two columns that this paper's Table 6 quotes from Vincent's."""


def _with_and_without(without: str, predicted: str) -> Columns:
    return {
        "No localization": (PSSM, without.split(", ")),
        "Predicted localization": (PREDICTED, predicted.split(", ")),
    }
