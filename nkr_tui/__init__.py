"""nkr: a terminal session manager for tabletop role-playing games."""
