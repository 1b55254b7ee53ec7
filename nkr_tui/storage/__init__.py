"""A campaign on disk, as TinyDB files."""
