"""Scores, out-of-fold predictions, and the tables and charts made from them."""
