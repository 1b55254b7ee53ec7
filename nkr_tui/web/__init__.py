"""The front end for a browser: it draws `present` as fragments of HTML."""
