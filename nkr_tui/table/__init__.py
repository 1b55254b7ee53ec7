"""The running table, which is the one writer of a campaign."""
