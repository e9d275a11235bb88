"""Whatever was pasted or uploaded, to proteins.

One rule covers every case: a letter that was not meant as a residue is never read as one, because
it would shift every position. A record is read exactly, or refused with the cause and the place.
"""

from dislocate.reading.reader import Records, read

__all__ = ["Records", "read"]
