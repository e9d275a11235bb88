"""Pictures of a result as SVG, shared by the result page, the `svg` export and notebooks."""

from dislocate.outputs.diagram.connectivity import diagram
from dislocate.outputs.diagram.pair_map import pair_map
from dislocate.outputs.diagram.sketch import sketch

__all__ = ["diagram", "pair_map", "sketch"]
