"""Which entries belong in the story of a campaign, and the words that each adds to it."""

from collections.abc import Iterable, Iterator
from typing import Literal

from nkr_tui.book.blocks import PageBlock
from nkr_tui.common.model import Model
from nkr_tui.game.book_entities import Handout
from nkr_tui.game.entries import ROLLS, Detail, Entry, Marks
from nkr_tui.game.old_wording import told_in, unmarked_falls
from nkr_tui.game.seats import GM, GM_ONLY, audience_words
from nkr_tui.game.state import State
from nkr_tui.game.table_talk import is_table_talk
from nkr_tui.game.veiling import UNSEEN

StoryStyle = Literal[
    "session",
    "facts",
    "summary",
    "place",
    "passage",
    "narration",
    "speech",
    "roll",
    "event",
    "ending",
    "handout",
    "gain",
    "secret",
    "prep",
    "heading",
    "item",
]
# These are gathered at the end of their session.
LISTED_APART: tuple[StoryStyle, ...] = ("gain", "secret")
BULLETED: tuple[StoryStyle, ...] = ("item", "roll", "event")
HANDOUT = "Handout: "
LONGEST_EXCERPT = 600


class Paragraph(Model):
    """A piece of the story: a heading, a passage, a line of a list."""

    style: StoryStyle
    text: str = ""
    # What stands out before the text: who speaks, a roll and its result, a handout's title.
    lead: str = ""
    starred: bool = False
    # Whether someone fell in it, or a clock ran out.
    decisive: bool = False
    # Who knows it, if not everyone does.
    audience: str = ""

    @property
    def words(self) -> str:
        return f"{self.lead} {self.text}".strip()


def sentences(texts: Iterable[str]) -> str:
    """One after another, with a full stop for any that lacks its ending."""
    return " ".join(
        text if text.rstrip("\"'”’)»」").endswith((*".!?…:。！？",)) else f"{text}."
        for text in filter(None, texts)
    )


def tell(entries: Iterable[Entry], state: State) -> Iterator[Paragraph]:
    """The story of entries that one seat can see, oldest first."""
    place, question = "", None
    told: set[str] = set()
    for entry in _with_choices_joined(it for it in entries if not it.struck):
        if entry.kind == "scene":
            yield from _ending(_marked(entry.details, "ending", "fall"), told)
            place, told, question = entry.text, set(), None
            yield Paragraph(
                style="place", text=place, starred=entry.starred, audience=_audience(entry)
            )
            if cast := _marked(entry.details, "cast"):
                yield Paragraph(style="facts", text=sentences(cast))
            continue
        paragraph = next(_paragraph(entry, state, told), None)
        if not paragraph:
            asks = entry.kind == "say" and entry.author != GM.name and entry.text.endswith("?")
            question = entry if asks else None
            continue
        told.update(_falls(entry))
        if paragraph.style not in LISTED_APART and entry.scene not in ("", place):
            place = entry.scene
            yield Paragraph(style="place", text=place)
        if question and paragraph.style == "narration":  # an answer makes no sense without it
            yield _speech(question)
        question = None
        # The list of secrets is the GM's alone, except where it says otherwise.
        audience = _audience(entry) if entry.audience or paragraph.style != "secret" else ""
        yield paragraph.but(starred=entry.starred, audience=audience)
        if entry.starred and entry.marks and paragraph.style not in LISTED_APART:
            for remark in entry.marks.remarks:
                yield Paragraph(style="speech", lead=f"{remark.author} adds:", text=remark.text)


def _audience(entry: Entry) -> str:
    if entry.audience is None:
        return ""
    return f"{'only ' * bool(entry.audience)}{audience_words(entry.audience)}"


def _with_choices_joined(entries: Iterable[Entry]) -> Iterable[Entry]:
    """A roll and the choice that it led to are one moment, whichever of them was starred."""
    joined: dict[int, Entry] = {}
    for entry in entries:
        roll = joined.get(entry.target or 0) if entry.kind == "choice" else None
        if not roll:
            joined[entry.id] = entry
            continue
        own, later = roll.marks or Marks(), entry.marks or Marks()
        chosen = Detail(text=told_in(entry), milestone="ending")
        joined[roll.id] = roll.but(
            details=(*roll.details, chosen, *entry.details),
            marks=own.but(
                starred=own.starred or later.starred, remarks=own.remarks + later.remarks
            ),
        )
    return joined.values()


def _paragraph(entry: Entry, state: State, told: set[str]) -> Iterator[Paragraph]:
    """One at most."""
    match entry.kind:
        case "note" | "whisper" if entry.audience is not None:
            yield _secret(entry)
        case _ if entry.kind in ROLLS and (entry.audience == GM_ONLY or entry.still_blind):
            yield _secret(entry)
        case "item" | "edit" | "choice" if entry.audience == GM_ONLY:
            return  # the GM's bookkeeping
        case "call" if entry.marks and entry.marks.narration:  # a blind roll, as players see it
            yield Paragraph(style="narration", text=entry.marks.narration)
        case "read":
            yield Paragraph(style="passage", text=entry.text)
        case "handout":
            text = _excerpt(state.get(Handout, str(entry.id)))
            yield Paragraph(style="handout", lead=f"{HANDOUT}{entry.text}", text=text)
        case "item" if entry.milestone == "gain":
            yield Paragraph(style="gain", text=entry.text)
        case "ending":
            everything = [detail.text for detail in entry.details]
            yield from _ending(_marked(entry.details, "ending", "fall") or everything, told)
        case "say" | "note" | "whisper" if entry.author == GM.name:
            if entry.starred or not is_table_talk(entry.text):
                yield Paragraph(style="narration", text=entry.text)
        case "say" | "note" | "whisper" | "intent":
            if entry.starred or entry.kind in ("note", "whisper"):
                yield _speech(entry)
        case _ if entry.kind in ROLLS:
            yield from _roll(entry)
        case "choice" | "reveal" | "edit" | "item":
            own = entry.milestone or (entry.starred and entry.kind == "item")
            if text := sentences([entry.text if own else "", *_falls(entry)]):
                yield Paragraph(style="event", text=text, decisive=True)


def _excerpt(handout: Handout | None) -> str:
    """One that has been shown again since is quoted only there."""
    text = "\n\n".join(filter(None, map(_block_text, handout.blocks if handout else ())))
    return cut(text, LONGEST_EXCERPT)


def _block_text(block: PageBlock) -> str:
    rows = (" · ".join("".join(it.text for it in cell) for cell in row) for row in block.rows)
    gap = "\n" if block.kind == "callout" else " "
    return "\n".join([f"{block.label}{gap}{block.text}", *rows]).strip()


def _speech(entry: Entry) -> Paragraph:
    lead = f"{entry.who} wants to:" if entry.kind == "intent" else f"{entry.author}:"
    return Paragraph(style="speech", lead=lead, text=entry.text)


def _roll(entry: Entry) -> Iterator[Paragraph]:
    """A roll decided something if it had stakes, felled someone, or was starred or narrated."""
    assert entry.roll
    narration = entry.marks.narration if entry.marks else ""
    falls = _falls(entry)
    stakes = entry.roll.stakes and f"At stake: {entry.roll.stakes}"
    if narration or falls or stakes or entry.starred:
        text = sentences([*_marked(entry.details, "ending"), narration or stakes, *falls])
        yield Paragraph(
            style="roll", lead=sentences([_result(entry)]), text=text, decisive=bool(falls)
        )


def _result(entry: Entry) -> str:
    if entry.roll and entry.roll.against == UNSEEN:
        entry = entry.but(roll=entry.roll.but(against=f"something {UNSEEN}"))
    if entry.roll and (told := told_in(entry)):
        return f"{told} → {entry.roll.label}"
    return entry.headline


def _secret(entry: Entry) -> Paragraph:
    if not entry.roll:
        own_note = entry.kind == "note" and entry.author == GM.name
        return Paragraph(
            style="secret", lead="" if own_note else f"{entry.author}:", text=entry.text
        )
    narration = entry.marks.narration if entry.marks else ""
    return Paragraph(style="secret", text=sentences([_result(entry), narration]))


def _ending(texts: Iterable[str], told: set[str]) -> Iterator[Paragraph]:
    """It leaves out the falls that have been told in this place already."""
    if text := sentences(text for text in texts if text not in told):
        yield Paragraph(style="ending", text=text)


def _marked(details: Iterable[Detail], *milestones: str) -> list[str]:
    return [detail.text for detail in details if detail.milestone in milestones]


def _falls(entry: Entry) -> list[str]:
    return _marked(entry.details, "fall") or unmarked_falls(entry)


def cut(text: str, limit: int) -> str:
    """At the end of a word."""
    return text if len(text) <= limit else text[:limit].rsplit(maxsplit=1)[0] + "…"
