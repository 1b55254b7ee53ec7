"""Making a game: editing a ruleset, its odds, advice, fights, and its printed sheet."""
