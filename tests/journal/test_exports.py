import csv
import io
import json
import re
from html.parser import HTMLParser
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from nkr_tui.common.new_files import write_new_file
from nkr_tui.common.progress import unshown
from nkr_tui.common.refusal import Refusal
from nkr_tui.game.entries import Detail, Entry, Kind, Marks, Remark, Roll
from nkr_tui.journal.exports import ENDINGS, ExportFormat, ExportSource
from nkr_tui.journal.exports.as_md import escaped
from nkr_tui.link.export_queries import Export
from nkr_tui.rules.check import Factor
from nkr_tui.rules.dice import Die
from tests.review.asking import SECRETS, ask, play_with_secrets
from tests.support import run_nkr

TRICKS = ["[/", "[b]", "<script>alert(1)</script>", "=1+1", '"><img>', "**a** `b` [c](d)"]
GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def exported(driver, form):
    return "".join(ask(driver, Export(form=form)).pieces(unshown))


def of_entries(entries, view, form):
    chosen = ExportFormat(form)
    return "".join(chosen.write(ExportSource(view), chosen.parts(entries, view)))


def as_read(text, form):
    """The words that someone who opens the file sees."""
    match form:
        case "md":
            return Page(GITHUB.render(text)).text
        case "html":
            return Page(text).text
        case "csv":
            return " ".join(cell for row in csv.reader(io.StringIO(text)) for cell in row)
        case "json":
            return repr(json.loads(text))
    return text


@pytest.mark.parametrize("form", ENDINGS)
def test_a_roll_keeps_its_purpose_reasons_faces_and_outcome(gm, form):
    gm.do("/pc Mira", "/check Mira cut the rope +2 sharp knife -1 rain stakes=it sinks dice=4,17")
    gm.do("/narrate It parts at last", "/remark What a throw")
    text = exported(gm, form)
    for words in ("cut the rope", "sharp knife", "rain", "it sinks", "Success", "parts", "throw"):
        assert words in as_read(text, form)
    if form == "json":
        dice = json.loads(text)[-1]["roll"]["dice"]
        assert [(die["face"], die["kept"]) for die in dice] == [(4, False), (17, True)]
    else:
        assert re.search(r"d20 4 \(dropped\).*bonus d20 17(?! \(dropped)", text, re.DOTALL)


def play_with(game, text):
    game.gm.do("/pc Mira", f"/session new {text}", f"/scene {text}", text, f"/remark {text}")
    game.gm.do("/check Mira leap dice=20", f"/narrate {text}", f"/set Mira name={text}")
    return game.gm


@pytest.mark.parametrize("trick", TRICKS)
def test_users_text_stays_text(new_game, trick):
    gm, tame = play_with(new_game(name=trick), trick), play_with(new_game(), "tame")
    for form in ENDINGS:
        text, plain = exported(gm, form), exported(tame, form)
        assert as_read(text, form).count(trick) == as_read(plain, form).count("tame") + as_read(
            plain, form
        ).count("Test")
    assert Page(exported(gm, "html")).tags == Page(exported(tame, "html")).tags
    rendered = (Page(GITHUB.render(exported(seat, "md"))).tags for seat in (gm, tame))
    assert next(rendered) == next(rendered)
    cells = [cell for row in csv.reader(io.StringIO(exported(gm, "csv"))) for cell in row]
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []


def test_no_export_holds_an_escape_character(game):
    gm = play_with(game, "\x1b[2Jwiped")
    for form in ENDINGS:
        text = exported(gm, form)
        assert "[2Jwiped" in as_read(text, form)
        assert "\x1b" not in text and "\\u001b" not in text


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"\\`*_[]()<>#|~$^=%&!+-:.1 a\n", "&amp;", "    "])).map("".join))
def test_any_text_reads_the_same_in_markdown(text):
    page = Page(GITHUB.render(escaped(text)))
    assert set(page.tags) <= {"p", "br"}
    assert page.text.replace("\u2060", "").split() == text.split()


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"a é1٣.:,()+−-_!\n", "www.", "://", "smile"])).map("".join))
def test_a_line_that_is_taken_as_plain_has_nothing_to_escape(text):
    assert escaped(text) == escaped(f" {text}")  # no plain line starts with a space


@pytest.mark.parametrize("syntax", ["[[link]]", "==mark==", "%%hide%%", "$x$", "#tag", "^id"])
def test_obsidian_syntax_is_escaped(syntax):
    assert re.sub(r"\\.", "", escaped(f"a {syntax}")) == f"a {syntax.strip('[]=%$#^')}"


@pytest.mark.parametrize("form", ENDINGS)
def test_nkr_log_holds_no_secret_by_default_and_works_during_play(game, form):
    play_with_secrets(game)
    done = run_nkr("log", "Test", "--format", form)
    assert "Arrows hiss" in done.stdout
    assert [word for word in SECRETS if word in done.stdout] == []
    assert "left out" in done.stderr
    assert [word for word in SECRETS if word in exported(game.seat("Ben"), form)] == ["poison"]
    assert [word for word in SECRETS if word not in exported(game.gm, form)] == ["regret"]


def test_nkr_log_picks_by_seat_session_and_words(game):
    play_with_secrets(game)
    game.gm.do("/session new", "No poison here")
    ben = run_nkr("log", "Test", "--as", "ben", "--search", "POISON", "--format", "json")
    assert [e["text"] for e in json.loads(ben.stdout)] == ["You smell poison", "No poison here"]
    second = run_nkr("log", "Test", "--session", 2)
    assert "No poison here" in second.stdout
    assert "GM: Arrows" not in second.stdout
    assert second.stderr == ""


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--as", "Anna"], "Did you mean Ana?"), (["--session", 0], "There is no session 0")],
)
def test_nkr_log_names_a_mistake(game, options, cause):
    play_with_secrets(game)
    done = run_nkr("log", "Test", *options)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr


def test_a_file_is_never_replaced(gm, tmp_path):
    gm.do("Zoë waves")
    path = tmp_path / "log.csv"
    assert run_nkr("log", "Test", "-o", path).returncode == 0
    written = path.read_bytes()
    assert written.startswith(b"\xef\xbb\xbftime,") and "Zoë waves".encode() in written
    gm.do("More")
    again = run_nkr("log", "Test", "-o", path)
    assert (again.returncode, path.read_bytes()) == (1, written)
    assert "already exists" in again.stderr


def test_an_unfinished_file_is_removed(tmp_path):
    def pieces():
        yield "half"
        raise Refusal("A page is damaged.")

    with pytest.raises(Refusal, match="damaged"):
        write_new_file(str(tmp_path / "log.txt"), pieces())
    with pytest.raises(Refusal, match="was not written"):
        write_new_file(str(tmp_path / "nowhere" / "log.txt"), [])
    assert not (tmp_path / "log.txt").exists()


def test_a_passage_keeps_its_paragraphs_and_its_lines_of_verse(gm):
    passage = Entry(kind="read", at=86_400, text="It says:\n\nOne for *rain*\nTwo for snow")
    for form in ("md", "html"):
        text = of_entries([passage], gm.view, form)
        html = GITHUB.render(text) if form == "md" else text
        quote = html.partition("<blockquote>")[2].partition("</blockquote>")[0]
        assert quote.count("<p>") == 2 and re.search(r"\*rain\*(<br />)?\nTwo", quote)


def filled(model, text, **parts):
    """With the text in every field that takes any."""
    texts = {name: text for name, field in model.model_fields.items() if field.annotation is str}
    return model(**texts | parts)


def one_of_each_kind(text):
    factors, dice = [filled(Factor, text)], [filled(Die, text, sides=6, face=2)]
    parts = {
        "at": 86_400,
        "audience": [text],
        "details": [filled(Detail, text)],
        "marks": filled(Marks, text, remarks=[filled(Remark, text)]),
    }
    rolls = (None, filled(Roll, text, factors=factors, dice=dice, readings={text: [text, 0.5]}))
    return [filled(Entry, text, kind=k, roll=r, **parts) for k in get_args(Kind) for r in rolls]


def test_no_field_of_any_entry_becomes_markup(gm):
    plain, tricky = (
        of_entries(one_of_each_kind(text), gm.view, "html")
        for text in ("words", """'" trick="1"><img>&amp;""")
    )
    assert Page(tricky).tags == Page(plain).tags
    assert 'trick="' not in tricky and "&amp;amp;" in tricky


def test_a_json_line_is_the_entry_as_python_would_write_it(gm):
    entries = one_of_each_kind('a,\n "é": {b},')
    lines = of_entries(entries, gm.view, "json").splitlines()[1:-1]
    for entry, line in zip(entries, lines, strict=True):
        data = json.loads(line.removesuffix(","))
        assert json.dumps(data, ensure_ascii=False) == line.removesuffix(",")
        del data["time"]
        assert not entry.roll or data["roll"].pop("chance") is None
        assert data == entry.model_dump(mode="json")
