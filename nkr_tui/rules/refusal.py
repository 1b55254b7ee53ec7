"""The one error that users see."""


class Refusal(Exception):
    """Input that cannot be acted on. Its message is one line that names the cause."""
