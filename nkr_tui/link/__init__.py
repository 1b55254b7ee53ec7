"""The messages between a seat and the table."""
