"""Data sets, fitting, cross-validation and benchmarks. Not part of the installed package."""
