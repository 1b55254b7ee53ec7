"""Telling what the GM says to the people at the table from what they narrate.

A line that could be either counts as narration, since a gap in the story would go unnoticed.
"""

import re

_MARKED = r"\(.*\)|\[.*\]|(?://|ooc\b).*"
_ONLY_A_QUESTION = r"[^.!?\"“]*\?"
_FILLER = (
    r"(?:ok(?:ay)?|k|(?:all ?|al)right|right|so|sure|cool|nice|great|oops"
    r"|sorry|thanks?(?: you)?|hi|hello|hey|bye|good ?night|welcome(?: back)?|everyone"
    r"|everybody|all|guys|folks|go ahead|(?:ha|he){2,}h?|hm+|wow|wait|ready)"
)
_ONLY_FILLER = rf"(?:{_FILLER}\b\W*+)++"
_CHAT = (
    r"\b(?:brb|afk|lol|lmao|rofl|gg|btw|idk|omg|my (?:mic|internet|wifi|connection)"
    r"|(?:next|last|this|today['’]s) session|session zero|bio break|[0-9]+.min(?:ute)? break"
    r"|(?:let['’]s|we['’]ll) (?:take a (?:\w+ )?break|stop (?:here|there)|call it a night)"
    r"|(?:one|a) sec|(?:d20|nat(?:ural)? (?:1|20)))\b"
)
_MINUTES = r"(?:[0-9]{1,2}|five|ten|a (?:bit|min|minute|moment))(?: min(?:ute)?s?)?"
_WHOLE_REQUEST = (
    rf"(?:i['’]ll be |be )?back in {_MINUTES}|see you (?:all )?next (?:week|time)|hang on|hold on"
    r"|(?:it['’]s )?your (?:turn|go|roll)(?:,? \w+)?|you['’]re up(?:,? \w+)?"
    r"|(?:please )?(?:roll (?:for|it|again|initiative|me|an? (?:\w+ ){0,2}(?:check|save))\b[^.!]*"
    r"|(?:make|give me) an? (?:\w+ ){0,2}(?:roll|check|save|saving throw)\b[^.!]*)"
)
# It may follow a word or two of filler, or the name of whoever is asked.
_REQUEST = rf"(?:{_FILLER}\b\W*+)*+(?:@?\w+[,:] ?)?(?:{_WHOLE_REQUEST})\W*"

_WHOLE = re.compile(f"(?is){_MARKED}|{_ONLY_A_QUESTION}|{_ONLY_FILLER}|{_REQUEST}")
_WITHIN = re.compile(f"(?i){_CHAT}")
# A longer line has narration in it, whatever else it has.
_LONGEST_CHAT = 80


def is_table_talk(text: str) -> bool:
    is_chat = len(text) <= _LONGEST_CHAT and not re.search('["“]', text) and _WITHIN.search(text)
    return bool(is_chat or _WHOLE.fullmatch(text))
