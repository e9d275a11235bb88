"""What the result page says about a result, worked out apart from its markup."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Literal

from markupsafe import Markup

from dislocate.errors import InputError
from dislocate.outputs import ExportOptions, wording
from dislocate.outputs.diagram import diagram, pair_map
from dislocate.outputs.selection import select
from dislocate.result import Bond, Cysteine, Known, Prediction, Result

WIDE = 800
NARROW = 340
"""Both widths are drawn, and the style sheet shows the one that suits the screen."""
BLOCK = 10

Pair = tuple[int, int]
Letters = Literal["outside", "plain", "bonded", "metal", "unpaired"]


def ends(bonds: Iterable[Bond]) -> set[Pair]:
    return {(bond.a, bond.b) for bond in bonds}


@dataclass(frozen=True)
class ResultView:
    result: Result
    pattern: int = 0
    """0 for the best, n for the nth alternative."""
    letters: bool = False

    def __post_init__(self) -> None:
        if self.pattern > len(self.lead.alternatives):
            count = wording.counted(len(self.lead.alternatives), "alternative")
            raise InputError("bad_option", f"This result has {count} to its best pattern.")

    @property
    def lead(self) -> Prediction:
        return self.result.predictions[0]

    @cached_property
    def shown(self) -> Prediction:
        """The leading prediction, with the bonds and probability of the chosen pattern."""
        return select(self.result, ExportOptions(pattern=self.pattern)).prediction

    @cached_property
    def best(self) -> set[Pair]:
        return ends(self.lead.bonds)

    @cached_property
    def fixed(self) -> set[Pair]:
        return set(self.result.known.require)

    @cached_property
    def region(self) -> range:
        first, last = self.result.region or (1, len(self.result.sequence))
        return range(first, last + 1)

    @cached_property
    def partners(self) -> dict[int, int]:
        pairs = ends(self.shown.bonds)
        return dict(pairs) | {b: a for a, b in pairs}

    @cached_property
    def numerals(self) -> dict[int, str]:
        return wording.numerals(self.lead)

    @cached_property
    def interchain(self) -> set[int]:
        return set(self.result.known.interchain)

    def name(self, pair: Pair) -> str:
        return "{}–{}".format(*map(self.result.number, pair))

    def method(self, name: str) -> Prediction | None:
        return next((each for each in self.result.predictions if each.method == name), None)

    @property
    def others(self) -> list[Prediction]:
        """The methods that have no place of their own on the page."""
        return [each for each in self.result.predictions[1:] if each.method != "dislocate"]

    @property
    def secretory(self) -> bool:
        place = self.result.localization
        return place is not None and place.compartment == "secretory"

    @cached_property
    def maybe_interchain(self) -> list[Cysteine]:
        """Unpaired cysteines that nothing explains, in a protein that is probably secreted.

        Other bonds are a sign of that too: a mature chain lacks the signal that localizes it.
        """
        place = self.result.localization
        if not (self.secretory or (self.shown.bonds and not (place and place.supplied))):
            return []
        known = {*self.result.known.unbonded, *self.interchain}
        return [
            cysteine
            for cysteine in wording.unpaired(self.shown)
            if cysteine.position not in known and not wording.binds_metal(cysteine)
        ]

    @cached_property
    def chains(self) -> list[Pair]:
        """The record's mature chains, other than the stretch that was predicted on."""
        chains = self.result.annotation.chains if self.result.annotation else []
        return [pair for pair in dict.fromkeys(chains) if pair != (self.region[0], self.region[-1])]

    @cached_property
    def annotated(self) -> list[Bond]:
        """The record's bonds between two cysteines of the region."""
        pairs = self.result.annotation.bonds if self.result.annotation else []
        return [
            Bond(a=a, b=b)
            for a, b in sorted({(min(pair), max(pair)) for pair in pairs})
            if a != b and a in self.numerals and b in self.numerals
        ]

    def difference(self, bonds: Sequence[Bond], reference: Sequence[Bond]) -> list[list[Pair]]:
        """What `bonds` has beyond the reference, and what it lacks."""
        return [sorted(ends(bonds) - ends(reference)), sorted(ends(reference) - ends(bonds))]

    @cached_property
    def disagreements(self) -> list[tuple[Pair, list[bool]]]:
        """Each bond that only some of the methods predict, and which do."""
        patterns = [ends(prediction.bonds) for prediction in self.result.predictions]
        disputed = set.union(*patterns) - set.intersection(*patterns)
        return [(pair, [pair in pattern for pattern in patterns]) for pair in sorted(disputed)]

    def blocks(self) -> Iterator[tuple[int, list[tuple[Letters, int, str]]]]:
        """The sequence in tens: the first position, then runs of letters and single cysteines."""
        sequence = self.result.sequence
        marked: dict[int, Letters] = {
            cysteine.position: "metal" if wording.binds_metal(cysteine) else "unpaired"
            for cysteine in self.lead.cysteines
        }
        marked |= dict.fromkeys(self.partners, "bonded")

        def run_of(position: int) -> tuple[Letters, int]:
            if position in marked:
                return marked[position], position
            return "plain" if position in self.region else "outside", 0

        for start in range(1, len(sequence) + 1, BLOCK):
            runs = groupby(range(start, min(start + BLOCK, len(sequence) + 1)), run_of)
            yield start, [(*key, "".join(sequence[p - 1] for p in run)) for key, run in runs]

    def pictures(self, prediction: Prediction | None = None) -> list[Markup]:
        """The wide and the narrow diagram of another method, or of the pattern on show."""
        if prediction:
            return self._pictures(self.result, prediction, prediction.bonds)
        return self._pictures(self.result, self.lead, self.shown.bonds, leading=True)

    def annotated_pictures(self) -> list[Markup]:
        cysteines = [Cysteine(position=position, bonded=False) for position in self.numerals]
        record = Prediction(method="record", cysteines=cysteines, bonds=self.annotated)
        caption = f"{wording.counted(len(self.annotated), 'bond')} annotated in the record"
        plain = self.result.model_copy(update={"known": Known()})
        return self._pictures(plain, record, self.annotated, caption=caption)

    def pair_map(self) -> Markup:
        return Markup(pair_map(self.result, self.lead))

    def _pictures(
        self,
        result: Result,
        prediction: Prediction,
        bonds: Sequence[Bond],
        leading: bool = False,
        caption: str | None = None,
    ) -> list[Markup]:
        """The leading picture has the legend; the others mark where they depart from it."""
        return [
            Markup(
                diagram(
                    result,
                    prediction,
                    bonds,
                    width=width,
                    letters=self.letters or None,
                    standalone=False,
                    legend=leading,
                    disputed=() if leading else ends(bonds) - ends(self.shown.bonds),
                    caption=caption,
                )
            )
            for width in (WIDE, NARROW)
        ]
