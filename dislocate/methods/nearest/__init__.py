"""The kernel and nearest-neighbour methods of Vincent, Passerini, Labbé and Frasconi (2008)."""
