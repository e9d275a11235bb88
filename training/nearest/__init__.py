"""Fitting and cross-validation of the method `nearest`."""
