"""Items as people type them: "1,000 gold", "arrows x20", "2 +1 arrows", "50 ft rope"."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from nkr_tui.common.plurals import singulars
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import DASHES, clean_name, clean_text, fold, plain_signs, quoted, signed
from nkr_tui.game.characters import MOST_OF_AN_ITEM, MOST_TRAITS, Trait
from nkr_tui.rules.check import NET_LIMIT

# These are compiled on first use, which keeps them out of a launch.
_SIGNED = f"[-+＋{DASHES}][0-9]+"
_UNIT = (
    r"(?:ft|f(?:oo|ee)t|inch(?:es)?|[cmk]?m|(?:met(?:re|er)|yard|yd|lb|pound|lit(?:re|er))s?"
    r"|kg|oz|ml|gauge|handed|year)\b\.?"
)
# A number that says how big a thing is, and not how many there are.
MEASURE = rf"(?i)\b[0-9][0-9.,]*(?:[ -]?{_UNIT}|['’\"”])"
_CURRENCIES = "$£€"
_NUMBER = r"([0-9](?:[0-9]|[.,'’](?=[0-9])| (?=0[0-9]{2}\b))*+)"
_COUNTS = (
    rf"^{_NUMBER} ?(?:×|x(?= ))",
    rf"^[x×]?{_NUMBER}(?:(?= )(?! {_UNIT} )|(?=[cegps]p$)|$)",
    rf"(?<=^[{_CURRENCIES}]){_NUMBER}$",
    rf"(?: x ?| ?× ?|: ){_NUMBER}$",
    rf"\((?:[x×] ?)?{_NUMBER}\)$",
)
_BONUS = rf"^({_SIGNED})(?= |$)|(?<= )\(?({_SIGNED})\)?(?=$| of | \()"
_ARTICLE = r"^(?:an?|the|some) (?=\S)"


class TypedItem(NamedTuple):
    name: str
    number: int | None = None
    bonus: int | None = None


def split_list(text: str) -> list[str]:
    """A comma inside brackets, or between thousands, does not end an entry."""
    parts = re.findall(r"(?:\([^()\n]*\)|(?<=[0-9]),[0-9]{3}(?![0-9])|[^,;\n])+", clean_text(text))
    return [" ".join(part.split()) for part in parts if part.strip()]


def signed_terms(text: str) -> list[str]:
    """As in a check, a term that opens with its signed number runs up to the next."""
    return re.split(rf"\s(?={_SIGNED}\s+\S)", text) if re.match(_SIGNED, text) else [text]


def has_signed_number(text: str) -> bool:
    return bool(re.search(rf"(?<!\S){_SIGNED}(?!\S)", text))


def read_count(digits: str) -> int:
    if not re.fullmatch(r"[0-9]+|[0-9]{1,3}(?:[,'’ ][0-9]{3})+", digits):
        raise Refusal(f"A count is a whole number, as in 3 or 1,000, not {quoted(digits)}.")
    digits = re.sub("[^0-9]", "", digits).lstrip("0")
    if not 1 <= len(digits) <= len(str(MOST_OF_AN_ITEM)):
        raise Refusal(f"A count is from 1 to {MOST_OF_AN_ITEM:,}.")
    return int(digits)


def _cut(text: str, found: re.Match[str]) -> str:
    return " ".join((text[: found.start()] + text[found.end() :]).split())


def cut_bonus(text: str) -> tuple[str, int | None]:
    """The words, and the signed number that was before or after them."""
    found = re.search(_BONUS, text)
    if not found:
        return text, None
    rest, number = _cut(text, found), plain_signs(found[1] or found[2])
    if has_signed_number(rest):
        raise Refusal(f"{quoted(text)} has two numbers. Put a comma between modifiers.")
    if len(number) > 9 or abs(int(number)) > NET_LIMIT:
        raise Refusal(
            f"A modifier must be a whole number from −{NET_LIMIT} to {NET_LIMIT}, "
            f"not {quoted(number)}. A count has no sign."
        )
    return rest, int(number)


def _cut_count(text: str) -> tuple[str, int | None]:
    counts = [found for pattern in _COUNTS if (found := re.search(pattern, text, re.I))]
    if not counts:
        return text, None
    # An × says which number is the count, as in "500 gp gems x3".
    found = next((it for it in counts if re.search("[x×]", it[0], re.I)), counts[0])
    rest = _cut(text, found)
    if found[0] == found[1] and re.match("[0-9]{3} ", rest) and not re.match(MEASURE, rest):
        raise Refusal(
            f"{quoted(text)} could be read two ways. "
            f"Write {found[1]},{rest[:3]} for one number, or {found[1]}x {rest[:3]} for two."
        )
    return rest, read_count(found[1])


def read_item(text: str) -> TypedItem:
    # Thousands may follow a sign, which is then too large for a bonus.
    name, bonus = cut_bonus(re.sub(rf"^({_SIGNED}),(?=[0-9])", r"\1", text))
    name, count = _cut_count(name)
    if bonus is None:
        name, bonus = cut_bonus(name)
    if has_signed_number(name):
        raise Refusal(f"Put the bonus of {quoted(text)} first or last, and a comma between items.")
    if not fold(name := clean_name(name)):
        raise Refusal(f"{quoted(text)} has no name. Write an item as in 3 arrows or +1 Rope.")
    return TypedItem(name, count, bonus)


def read_items(text: str, held: Iterable[Trait] = ()) -> list[TypedItem]:
    """The name of something `held` is never taken apart, whatever numbers are in it."""
    known = {}
    for item in held:
        known[fold(item.name)] = TypedItem(item.name)
        known[fold(write_item(item))] = TypedItem(item.name, item.count, item.value or None)
    parts = [term for part in split_list(text) for term in signed_terms(part)]
    if len(parts) > MOST_TRAITS:
        raise Refusal(f"A sheet holds at most {MOST_TRAITS} items.")
    return [
        it if (it := known.get(fold(part))) and re.search("[0-9]", it.name) else read_item(part)
        for part in parts
    ]


def without_article(name: str) -> str:
    return re.sub(_ARTICLE, "", name)


def _singular(name: str) -> str:
    """The noun is the last word, or the one before "of" or a bracket."""
    return re.sub(r"[A-Za-z]{3,}(?= of | ?\(|$)", lambda noun: singulars(noun[0])[0], name, count=1)


def write_item(item: Trait) -> str:
    """As `read_item` reads it."""
    name = item.name if item.count is None else without_article(item.name)
    name = _singular(name) if item.count == 1 else name
    name = f"{signed(item.value)} {name}" if item.value else name
    if item.count is None:
        return name
    if name in tuple(_CURRENCIES):
        return f"{name}{item.count:,}"
    return f"{item.count:,}{'×' * name[:1].isdigit()} {name}"
