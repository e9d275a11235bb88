"""Fitting and cross-validating the `dislocate` method."""
