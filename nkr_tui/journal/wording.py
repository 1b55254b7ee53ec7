"""How an entry, or what it waits for, is worded. Screens and exports style these same lines."""

import re
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Literal, NamedTuple

from nkr_tui.common.model import M
from nkr_tui.common.text import counted, listed, signed
from nkr_tui.game.entries import Detail, Entry, Roll
from nkr_tui.game.pending import Pending, attrition_words
from nkr_tui.game.seats import audience_words
from nkr_tui.game.veiling import UNSEEN
from nkr_tui.rules.check import Factor, percent
from nkr_tui.rules.dice import Die
from nkr_tui.rules.spend import default_spend, spent_faces

MOST_REMEMBERED = 512

WordingPart = Literal[
    "heading",
    "title",
    "speech",
    "passage",
    "gift",
    "aside",
    "stakes",
    "terms",
    "summary",
    "odds",
    "dice",
    "outcome",
    "detail",
    "narration",
    "remark",
]


class Wording(NamedTuple):
    part: WordingPart
    text: str
    # Who is speaking, or another word that leads the line.
    lead: str = ""

    def __str__(self) -> str:
        return f"{self.lead} {self.text}".strip()


def remembered(words_for: Callable[[M], str]) -> Callable[[M], str]:
    """For dice and modifiers, which an export's entries share. Hashing one is too slow a key."""
    # By id. Each model is kept, so that no other can be given its id.
    known: dict[int, tuple[M, str]] = {}

    @wraps(words_for)
    def recall(model: M) -> str:
        if not (found := known.get(id(model))):
            if len(known) >= MOST_REMEMBERED:
                known.clear()
            found = known[id(model)] = model, words_for(model)
        return found[1]

    return recall


@remembered
def factor_words(factor: Factor) -> str:
    label = f"stunt: {factor.label}" if factor.kind == "stunt" else factor.label
    if factor.worth and not factor.value:
        return f"{label or 'modifier'} ({factor.worth})"
    return f"{factor.worth or signed(factor.value)} {label}".strip()


def face_words(die: Die) -> str:
    """What a die shows: its number, or +, 0 or − on a Fate die."""
    return str(die.face) if die.fate is None else {-1: "−", 0: "0", 1: "+"}[die.fate]


def die_notes(die: Die) -> list[str]:
    """What became of a die."""
    notes = ["exploded"] if die.exploded else []
    if not die.kept:
        notes.append("rerolled" if die.rerolled else "dropped")
    return [*notes, "success"] if die.success else notes


@remembered
def die_words(die: Die) -> str:
    role = die.label or ("" if die.role == "base" else die.role)
    words, notes = f"{role} {die.name} {face_words(die)}".strip(), die_notes(die)
    return f"{words} ({', '.join(notes)})" if notes else words


def outcome_words(roll: Roll) -> str:
    # A check or a table shows its total beside the outcome. For free dice, they are the same.
    notes = []
    if (total := roll.total) is not None and len(roll.dice) > 1:
        number, _, unit = roll.label.replace(",", "").partition(" ")
        if number != str(total) or unit not in ("", "success", "successes"):
            notes.append(f"on {total}")
    if (chance := roll.chance) is not None:
        notes.append(f"{percent(chance)} chance")
    if roll.real:
        notes.append("real dice")
    if not roll.dice:
        notes.append("no dice")
    return ", ".join(notes)


def odds_words(roll: Roll) -> str:
    return ", ".join(f"{c.label} {percent(c.probability)}" for c in reversed(roll.odds))


def detail_words(detail: Detail) -> str:
    if detail.probability is None:
        return detail.text
    return f"{detail.text}: {percent(detail.probability)}"


def tags(entry: Entry) -> list[str]:
    """What must be known before reading an entry: who can see it, and whether it stands."""
    if not (entry.marks or entry.roll or entry.audience is not None):
        return []
    found = ["voided"] if entry.struck else []
    if entry.still_blind and entry.roll:
        found.append("blind")
    if entry.audience is not None:
        words = audience_words(entry.audience)
        found.append(f"only {words}" if entry.audience else words)
    elif entry.marks and entry.marks.revealed:
        found.append("revealed")
    if entry.roll and entry.audience is None and entry.has_unmarked_secrets:
        found.append(f"players see “{UNSEEN}”")
    return [*found, "★"] if entry.starred else found


def paragraphs(text: str) -> list[str]:
    """A blank line parts two paragraphs. A single line break, as in verse, stays in its own."""
    return [words.strip() for words in re.split(r"\n\s*\n", text) if words.strip()]


def with_quote_marks(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in text.splitlines())


def wording(entry: Entry) -> Iterator[Wording]:
    yield _opening(entry)
    if roll := entry.roll:
        if roll.stakes:
            yield Wording("stakes", roll.stakes, "Stakes:")
        if roll.factors:
            yield Wording("terms", ", ".join(map(factor_words, roll.factors)))
        if roll.summary and entry.kind != "dice":
            yield Wording("summary", roll.summary)
        if roll.label:
            if roll.dice:
                yield Wording("dice", ", ".join(map(die_words, roll.dice)), "Dice:")
            notes = outcome_words(roll)
            yield Wording("outcome", f"({notes})" if notes else "", roll.label)
        else:
            yield Wording("odds", odds_words(roll), "Odds:")
    for detail in entry.details:
        yield Wording("detail", detail_words(detail))
    if entry.marks:
        if entry.marks.narration:
            yield Wording("narration", entry.marks.narration)
        for remark in entry.marks.remarks:
            yield Wording("remark", remark.text, f"{remark.author} adds:")


def _opening(entry: Entry) -> Wording:
    match entry.kind:
        case "session" | "scene" | "ending":
            return Wording("heading", entry.text)
        case "say":
            return Wording("speech", entry.text, f"{entry.author}:")
        case "whisper" | "note":
            return Wording("speech", entry.text, f"{entry.author} {entry.kind}s:")
        case "intent":
            return Wording("speech", entry.text, f"{entry.who} wants to:")
        case "read":
            return Wording("passage", entry.text, "Read aloud:")
        case "handout":
            return Wording("gift", entry.text, "Handout:")
        case "item":
            return Wording("gift", entry.text)
        case "edit":
            return Wording("aside", entry.text)
        case "void":
            return Wording("aside", entry.text, "Voided:")
        case "reveal":
            return Wording("speech", entry.text, "Revealed:")
        case "choice":
            return Wording("speech", entry.text, entry.who)
        case "call" if entry.roll:
            return Wording("title", entry.title, "To roll:")
        case "call":
            return Wording("aside", entry.title)
        case "dice" if entry.roll:
            return Wording("title", f"{entry.roll.summary} {entry.text}", f"{entry.author} rolls")
        case "oracle" | "table":
            return Wording("title", entry.text, f"{entry.kind.capitalize()}:")
    return Wording("title", entry.title)


def entry_text(entry: Entry) -> str:
    """An entry as plain lines. All but the first are indented, so none can pass for an entry."""
    first, *rest = wording(entry)
    opening = f"== {first} ==" if first.part == "heading" else str(first)
    for tag in reversed(tags(entry)):
        opening = f"[{tag}] {opening}"
    return "\n".join([opening, *map(str, rest)]).replace("\n", "\n    ")


def waiting_words(pending: Pending, for_you: bool = False) -> str:
    """Who is being waited for, and to do what."""
    who = "the GM" if pending.needs_gm else listed(pending.waiting_on)
    who = "you" if for_you else who
    if pending.argued:
        how = "is extremely relevant" if pending.argued_relevance == "extreme" else "counts"
        return f"Waiting for {who} to say whether {pending.argued} {how}"
    if pending.stage == "proposal":
        return f"Waiting for {who} to allow {pending.entry.author}'s roll"
    if not pending.choice:
        return f"Waiting for {who} to roll"
    if len(pending.waiting_on) > 1:  # the first to answer decides
        who = listed(pending.waiting_on, "or")
    tasks = {"pick": "pick a die", "spend": "spend the margin", "fate": "choose the loser's fate"}
    return f"Waiting for {who} to {tasks[pending.choice.kind]}"


def answer_words(pending: Pending) -> str:
    """The commands that answer it."""
    choice = pending.choice
    if not choice:
        return "/accept or /refuse"
    if choice.kind == "pick":
        offers = zip(choice.faces, choice.options, strict=True)
        return listed((f"/pick {face} ({outcome})" for face, outcome in offers), "or")
    if choice.kind == "fate":
        spared = "" if pending.lethal else "; /accept leaves them as they are"
        return f"/fate {listed(choice.fates, 'or')}{spared}"
    own, theirs = spent_faces(choice, default_spend(choice))
    default = attrition_words(pending, own, theirs)
    return f"/accept gives {default}; or /spend up to {counted(choice.margin, 'step')}"
