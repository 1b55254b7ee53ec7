"""The page for browsers: who may reach it, how they get in, and their sockets."""
