"""Rewrites the generated parts of the accuracy page and leaves its prose alone."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from training.evaluation.report import charts, comparison, findings, goals, savojardo, vincent
from training.evaluation.report.study import Study

TABLES: Mapping[str, Callable[[Study], str]] = {
    "headline": comparison.headline,
    "against-disulfind": comparison.against_disulfind,
    "bonding-state": comparison.bonding_state,
    "by-bonds": comparison.by_bonds,
    "by-cysteines": comparison.by_cysteines,
    "by-kingdom": comparison.by_kingdom,
    "other-sets": comparison.other_sets,
    "localization": comparison.localization,
    "calibration": comparison.calibration,
    "by-confidence": comparison.by_confidence,
    "by-distance": comparison.by_distance,
    "goals": goals.goals,
    "savojardo-findings": findings.savojardo_findings,
    "savojardo-2": savojardo.table_2,
    "savojardo-3": savojardo.table_3,
    "savojardo-4": savojardo.table_4,
    "savojardo-5": savojardo.table_5,
    "savojardo-6": savojardo.table_6,
    "vincent-findings": findings.vincent_findings,
    "vincent-2": vincent.table_2,
    "vincent-3": vincent.table_3,
    "vincent-4": vincent.table_4,
    "vincent-5": vincent.table_5,
    "vincent-6": vincent.table_6,
}
_BLOCK = re.compile(r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def write_page(study: Study, template: Path, page: Path) -> None:
    """Write `template` to `page` with each marked table made anew, and the charts beside it."""
    text = _BLOCK.sub(
        lambda block: f"{block[1]}\n{TABLES[block[2]](study)}\n\n{block[3]}",
        template.read_text(encoding="utf-8"),
    )
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text(text, encoding="utf-8")
    charts.accuracy_by_bonds(study, page.parent / "images" / "accuracy-by-bonds.png")
    charts.calibration_plot(study, page.parent / "images" / "calibration.png")
