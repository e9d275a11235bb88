"""DISLOCATE (Savojardo and others, 2011): localization, bonding state, then connectivity."""
