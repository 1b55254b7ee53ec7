"""The `nkr` command, which wires the other parts together."""
