"""The book in play: what is shown of a page, finding things, and handouts."""
