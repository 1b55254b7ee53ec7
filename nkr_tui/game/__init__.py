"""A campaign: its state, commands, events, and who may do and see what."""
