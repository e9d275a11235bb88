"""Builds a data folder from structures and UniProt entries."""
