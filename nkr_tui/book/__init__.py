"""The GM's adventure: reading it from Markdown, linking, searching and writing it back."""
