"""The workshop's screen."""
