"""The one grammar of the command bar, plain mode and `nkr roll`."""
