"""Patterns as matchings of a graph whose nodes are cysteines."""
