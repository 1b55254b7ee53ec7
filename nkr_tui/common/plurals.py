"""English plurals: that "arrow" and "arrows" are one thing, and that goblins are many."""

import re
from functools import lru_cache

# The first that fits is the likeliest.
_ENDINGS = (
    (r"(?<=kni)ves|(?<=\bli)ves", "fe"),
    (r"(?<=loa|lea|hal|wol|hoo|car)ves", "f"),
    (r"(?<=sta)ves", "ff"),
    (r"(?<=t)eeth", "ooth"),
    (r"(?<=\bd)ice", "ie"),
    (r"(?<!\b[pt])(?<!cook)ies", "y"),
    (r"(?:(?<=ch|sh|ss|ox)|(?<=ato|edo|ens))es", ""),
    (r"(?<![su])(?<!\bga)(?<!len|nva)s", ""),
    (r"(?<=[osxz])es", ""),
)


@lru_cache(maxsize=4096)
def singulars(word: str) -> tuple[str, ...]:
    """What a word could be the plural of, and last the word itself."""
    found = (re.subn(f"(?:{end})$", new, word, flags=re.I) for end, new in _ENDINGS)
    return (*(singular for singular, fits in found if fits and singular), word)


def same_word(one: str, other: str) -> bool:
    return one[:1] == other[:1] and (one in singulars(other) or other in singulars(one))


def may_be_plural(name: str) -> bool:
    """True of "Goblins" and "Toll men", but also of "Higgins"."""
    return bool(re.search(r"(?:(?<![aiosu])s|\bmen|folk)$", name))


def possessive(name: str) -> str:
    return f"{name}'" if name.endswith("s") and may_be_plural(name) else f"{name}'s"
