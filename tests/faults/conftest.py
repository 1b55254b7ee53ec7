from tests.storage.campaigns import folder, original

__all__ = ["folder", "original"]
