"""An entry as HTML. A template takes four times as long, so all text is escaped here by hand."""

from html import escape

from nkr_tui.game.entries import Entry
from nkr_tui.journal.exports.recap import opens_session, recap_lines
from nkr_tui.journal.outline import time_of_day
from nkr_tui.journal.wording import (
    Wording,
    die_notes,
    die_words,
    face_words,
    factor_words,
    paragraphs,
    remembered,
    tags,
)
from nkr_tui.rules.dice import Die


def _escaped(text: str) -> str:
    """As the templates escape it."""
    return escape(text, False).replace('"', "&#34;").replace("'", "&#39;")


def article(entry: Entry) -> str:
    if opens_session(entry) and not (entry.details or entry.marks):
        return ""
    lines = [f"<article {_attributes(entry)}>\n<time>{time_of_day(entry.at)}</time>\n"]
    lines += [f'<span class="tag">{_escaped(tag)}</span>\n' for tag in tags(entry)]
    lines += [_line(line, entry) for line in recap_lines(entry)]
    return "".join(lines) + "</article>\n"


def _attributes(entry: Entry) -> str:
    roll = None if entry.kind == "call" else entry.roll
    classes = f"roll {roll.grade or ''}" if roll else ""
    classes += " secret" * (entry.audience is not None)
    classes += " voided" * entry.struck + " starred" * entry.starred
    who = f' data-who="{_escaped(entry.actor)}"' if entry.actor else ""
    grade = f' data-grade="{roll.grade}"' if roll and roll.grade else ""
    return f'id="e{entry.id}" data-kind="{entry.kind}" class="{classes}"{who}{grade}'


def _line(line: Wording, entry: Entry) -> str:
    part, text, lead = line
    match part:
        case "heading" if entry.kind == "scene":
            return f"<h3>{_escaped(text)}</h3>\n"
        case "heading":
            return "" if opens_session(entry) else f'<p class="ending">{_escaped(text)}</p>\n'
        case "passage":
            inner = "".join(f"<p>{_escaped(words)}</p>\n" for words in paragraphs(text))
            return f"<blockquote>\n{inner}</blockquote>\n"
        case "terms" if entry.roll:
            terms = [f"<li>{_escaped(factor_words(it))}</li>\n" for it in entry.roll.factors]
            return f'<ul class="terms">\n{"".join(terms)}</ul>\n'
        case "dice" if entry.roll:
            return f'<p class="dice">\n{"".join(map(_die, entry.roll.dice))}</p>\n'
    lead = lead and f"<b>{_escaped(lead)}</b> "
    return f'<p class="{part}">{lead}{_escaped(text)}</p>\n'


@remembered
def _die(die: Die) -> str:
    name = _escaped(die.label) or (die.name if die.role == "base" else die.role)
    return (
        f'<span class="die d{die.sides} {die.role}{"" if die.kept else " dropped"}" role="img" '
        f'aria-label="{_escaped(die_words(die))}"><b>{face_words(die)}</b> '
        f"<small>{'<br>'.join([name, *die_notes(die)])}</small></span>\n"
    )
