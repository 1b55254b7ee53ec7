"""Which boxes are read aloud, which players may see, and which are the GM's."""

import re

# Its kind and its title.
CALLOUT = re.compile(r"\s*\\?\[!\s*([^\]\n]{1,80}?)\\?\][-+]?[ \t]*(.*)")

_GM = r"(?:gm|dm|game ?master|dungeon ?master|referee|warden|keeper|judge)(?:['’]?s)?"
_FOR_GM = re.compile(
    r"(?<![a-z])(?:[gd]m(?:s|only|notes?)?|(?:game|dungeon) ?master|referee|secrets?|spoilers?"
    r"|hidden|private)(?![a-z])",
    re.IGNORECASE,
)
_GM_LEAD = re.compile(
    rf"[\W_]{{0,6}}(?:(?:(?:notes? )?(?:for|to) (?:the )?)?(?:gm|dm)s?|secrets?|spoilers?"
    rf"|(?:notes? (?:for|to) (?:the )?|for the ){_GM}"
    rf"|{_GM} (?:only|eyes only|notes?|tips?|info\w*|secrets?|advice))"
    r"(?:[*_]*\s?[:.—–\]]|[*_]{2}|\s+-\s|$)",
    re.IGNORECASE | re.MULTILINE,
)
_READ_ALOUD = re.compile(
    r"quote|cite|read|read.?(?:aloud|out)\w*|aloud|boxed(?:.?text)?|box.?text|descripti(?:ve|on)"
    r"|narrat(?:e|ion|ive|or)|flavou?r(?:.?text)?|recite|speech|dialog(?:ue)?"
)
_FOR_PLAYERS = re.compile(r"handout|letter|players?|public|poem|song|inscription")
_OTHER_BOXES = ("note", "monster", "statblock", "sidebar")


def _name(kind: str) -> str:
    """Obsidian puts options after a |, as in [!quote|wide]."""
    return re.split(r"\|| (?!aloud)", kind.strip().lower())[0]


def is_for_gm(words: str) -> bool:
    return bool(_FOR_GM.search(words))


def opens_as_gm_note(text: str) -> bool:
    """As "**GM note:** the floor gives way" does."""
    return bool(_GM_LEAD.match(text))


def is_gm_label(line: str) -> bool:
    """As "**Secrets:**" is, with nothing after it."""
    found = _GM_LEAD.match(line)
    return bool(found and not line[found.end() :].strip(" *_:"))


def is_read_aloud(kind: str, title: str = "") -> bool:
    says_so = re.fullmatch(r"(?i)\W*read[- ]?(?:this )?aloud\W*", title)
    named = _READ_ALOUD.fullmatch(_name(kind)) or says_so
    return bool(named) and not is_for_gm(f"{kind} {title}")


def is_secret(kind: str, title: str) -> bool:
    """A note, a tip or a warning is most often advice, so only a few kinds are not the GM's."""
    if is_read_aloud(kind, title):
        return False
    return not _FOR_PLAYERS.fullmatch(_name(kind)) or is_for_gm(f"{kind} {title}")


def is_box_class(name: str) -> bool:
    """Whether an HTML or Homebrewery class makes a box, and does not only lay text out."""
    return name.lower() in _OTHER_BOXES or is_for_gm(name) or is_read_aloud(name)
