"""What each command does. `deciding.py` is the way in."""
