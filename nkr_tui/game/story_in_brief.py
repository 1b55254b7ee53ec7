"""A session's story in a few lines, for "Previously" and for someone who was long away."""

import re
from collections.abc import Iterable, Iterator

from nkr_tui.common.text import listed
from nkr_tui.game.story import HANDOUT, Paragraph, cut, sentences

LONGEST_MOMENT = 240
MOST_BRIEF_PLACES = 5
MOST_BRIEF_MOMENTS = 2
MOST_BRIEF_GAINS = 4

_BEATEN = re.compile(r"\bBeaten: .*")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n")


def in_brief(paragraphs: Iterable[Paragraph]) -> Iterator[str]:
    """A line for each of the last places where anything was told; then handouts and gains."""
    paragraphs = list(paragraphs)
    places: list[tuple[str, list[Paragraph]]] = [("", [])]
    for paragraph in paragraphs:
        if paragraph.style == "place":
            places.append((paragraph.text, []))
        else:
            places[-1][1].append(paragraph)
    *earlier, (last, gist) = ((title, _gist(there)) for title, there in places)
    lines = [" — ".join(filter(None, place)) for place in earlier if place[1]]
    lines.append(f"{last} — {gist}" if last and gist else gist or (last and f"They reached {last}"))
    yield from list(filter(None, lines))[-MOST_BRIEF_PLACES:]
    if titles := [it.lead.removeprefix(HANDOUT) for it in paragraphs if it.style == "handout"]:
        yield f"Handed out: {listed(dict.fromkeys(titles))}"
    if gains := [it.text for it in paragraphs if it.style == "gain"]:
        yield sentences(gains[-MOST_BRIEF_GAINS:])


def _gist(paragraphs: list[Paragraph]) -> str:
    """What was starred or who fell, and how it ended. Failing those, how it began."""
    moments = [it for it in paragraphs if it.style != "ending" and (it.starred or it.decisive)]
    endings = [it.text for it in paragraphs if it.style == "ending"]
    chosen = sorted(moments, key=lambda it: it.starred)[-MOST_BRIEF_MOMENTS:]
    began = (it.text for it in paragraphs if it.style in ("passage", "narration"))
    openings = [_opening(it) for it in moments if it in chosen]
    if any(_BEATEN.search(ending) for ending in endings):  # it names them all
        openings = [_BEATEN.sub("", opening).strip() for opening in openings]
    gist = sentences([*openings, *endings])
    return gist or cut(_SENTENCE_END.split(next(began, ""))[0], LONGEST_MOMENT)


def _opening(paragraph: Paragraph) -> str:
    return cut(paragraph.words.partition("\n")[0], LONGEST_MOMENT)
