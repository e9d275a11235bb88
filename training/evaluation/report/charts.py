"""The chart of accuracy by number of bonds, and the calibration plot."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from training.evaluation.metrics import outcomes
from training.evaluation.report.comparison import CALIBRATED
from training.evaluation.report.markdown import label
from training.evaluation.report.study import METHODS, Study, bond_classes

# Okabe and Ito's colours, which stay apart for colour-blind readers.
_COLOURS = dict(zip(METHODS, ("#0072B2", "#56B4E9", "#D55E00", "#E69F00", "#888888"), strict=True))
_FEWEST_IN_BIN = 20


def accuracy_by_bonds(study: Study, path: Path) -> None:
    classes = bond_classes(study.compared())
    figure = Figure(figsize=(9, 4), layout="constrained")
    axes = figure.subplots()
    places, width = np.arange(len(classes)), 0.8 / len(METHODS)
    for order, method in enumerate(METHODS):
        scores = [study.scores(f"{method}.chains", chains) for chains in classes.values()]
        low, high = np.array([each.interval("Qp") for each in scores]).T
        x = places + (order - (len(METHODS) - 1) / 2) * width
        heights = [each["Qp"] for each in scores]
        axes.bar(x, heights, width, color=_COLOURS[method], label=label(method).strip("`"))
        axes.vlines(x, low, high, color="black", linewidth=0.8)
    axes.set_xticks(places, [f"{name}\n{len(chains)} chains" for name, chains in classes.items()])
    axes.set(xlabel="Bonds in the chain", ylabel="Whole pattern right, Qp (%)", ylim=(0, 100))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.set_axisbelow(True)
    figure.legend(loc="outside upper center", ncols=len(METHODS), frameon=False)
    _save(figure, path)


def calibration_plot(study: Study, path: Path) -> None:
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    panels = dict(zip(("cysteine", "bond", "pattern"), figure.subplots(1, 3), strict=True))
    for level, axes in panels.items():
        axes.plot([0, 1], [0, 1], color="#888888", linestyle="--", linewidth=0.8)
        axes.set(title=f"{level.capitalize()}s", xlabel="Stated probability", aspect="equal")
        axes.spines[["top", "right"]].set_visible(False)
    panels["cysteine"].set_ylabel("Share that came true")
    for method in CALIBRATED:
        run = f"{method}.chains"
        found = outcomes(study.covered(study.compared(), [run]), study.runs[run])
        for level, axes in panels.items():
            stated, seen, count = found[level].bins()
            shown = count >= _FEWEST_IN_BIN
            name = method if level == "cysteine" else None
            axes.plot(stated[shown], seen[shown], "o-", ms=4, color=_COLOURS[method], label=name)
    figure.legend(loc="outside upper center", ncols=len(CALIBRATED), frameon=False)
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path, dpi=120, metadata={"Software": None})
