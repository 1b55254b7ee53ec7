"""The page holds no words of its own: all that is read or spoken comes from present/ or below."""

import ast
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from jinja2 import Environment, nodes

from nkr_tui import web
from nkr_tui.present import browser_words

SOURCES = [
    it
    for it in Path(web.__file__).parent.rglob("*")
    if it.suffix in (".html", ".js", ".css", ".py")
]
# Attributes whose values are for the browser or the scripts. Any other may be shown or spoken.
UNREAD = re.compile(
    r"class|id|for|name|type|value|role|rel|href|src|content|charset|d|viewbox|preserveaspectratio"
    r"|autocomplete|autocapitalize|enterkeyhint|dir|scope|aria-(hidden|checked|labelledby|describedby)"
    r"|data-(do|ask|key|part|shown|view)"
)
# Names that the web's standards write with a capital, and those of our own classes.
NOT_WORDS = {"Enter", "Content-Type", "Part", "Item"}
LETTER = re.compile(r"[^\W\d_]")


def is_prose(text):
    """Unlike a name or a selector, it opens with a capitalised word, or ends a sentence."""
    return text not in NOT_WORDS and re.search(r"^\W*[A-Z][a-z]| .*[a-z][.?!]$|…$", text)


def printed(node):
    """A template's own text, with each constant that one of its expressions could print."""
    match node:
        case nodes.TemplateData():
            return node.data
        case nodes.Const():
            return str(node.value)
        case nodes.CondExpr():
            parts = [node.expr1, node.expr2]
        case nodes.Mod() | nodes.Macro(name="classes"):  # a number's format, and names for styles
            return ""
        case nodes.Filter() | nodes.Getitem() | nodes.Getattr() | nodes.Call():
            parts = [node.node]
        case nodes.Pair():
            parts = [node.value]
        case nodes.Output() | nodes.Expr():
            parts = node.iter_child_nodes()
        case _:
            parts = [it for it in node.iter_child_nodes() if isinstance(it, nodes.Stmt)]
    return "".join(printed(it) for it in parts if it)


def words_in_template(source):
    tree = Environment().parse(source.replace("<!doctype html>", ""))
    # A tag whose name is worked out is still a tag.
    page = BeautifulSoup(printed(tree).replace("<>", "<i>").replace("</>", "</i>"), "html.parser")
    values = (v for tag in page.find_all() for k, v in tag.attrs.items() if not UNREAD.fullmatch(k))
    yield from (it.strip() for it in (*page.strings, *values) if LETTER.search(it))
    constants = (it.value for it in tree.find_all(nodes.Const) if isinstance(it.value, str))
    yield from filter(is_prose, constants)


def words_in_script(source):
    code = re.sub(r"(?m)/\*.*?\*/|(^| )// .*", "", source)
    for before, _, text in re.findall(r"""([^"'`]*)(["'`])(.*?)\2""", code):
        shown = re.search(r"(?i)(text|content|html|title|placeholder|label) ?\W*[=:] $", before)
        if is_prose(text) or (shown and LETTER.search(re.sub(r"\$\{.*?\}", "", text))):
            yield text


def words_in_style(source):
    return filter(LETTER.search, re.findall(r'content: "(.*?)"', source))


def words_in_python(source):
    tree = ast.parse(source)
    docstrings = {it.value for it in ast.walk(tree) if isinstance(it, ast.Expr)}
    for node in ast.walk(tree):
        text = node.value if isinstance(node, ast.Constant) and node not in docstrings else None
        if isinstance(text, str) and (is_prose(text) or re.search("[a-z] [a-z]", text)):
            yield text


FINDERS = {
    ".html": words_in_template,
    ".js": words_in_script,
    ".css": words_in_style,
    ".py": words_in_python,
}


def test_no_template_script_style_or_module_of_the_page_has_words():
    found = {it.name: list(FINDERS[it.suffix](it.read_text("utf-8"))) for it in SOURCES}
    assert {"seat.html", "seat.js", "seat.css", "seat.py"} < set(found)
    assert {name: words for name, words in found.items() if words} == {}


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        (".html", "<p>{{ time }} in</p>"),
        (".html", '{% macro a() %}<button aria-label="{{ name }}: less"></button>{% endmacro %}'),
        (".html", '<p data-anything="reconnecting"></p>'),
        (".html", '<i>{{ "here" if online else away }}</i>'),
        (".html", '<i>{{ (used or "none") | trim }}</i>'),
        (".html", '<i>{{ {"on": "ticked"}.get(state) }}</i>'),
        (".html", '{% call welcome("Join") %}{% endcall %}'),
        (".js", '$("#offline").textContent = "offline";'),
        (".js", "notice({ text: `${count} more` });"),
        (".js", 'say("That is too long");'),
        (".css", 'p::after { content: "empty"; }'),
        (".py", 'def key_for(action): return "the menu"'),
    ],
)
def test_words_would_be_found(kind, source):
    assert list(FINDERS[kind](source))


def test_each_of_the_browsers_words_is_used():
    everything = "".join(it.read_text("utf-8") for it in SOURCES)
    names = (name for name in vars(browser_words) if name.isupper())
    assert [name for name in names if not re.search(rf"\b{name}\b", everything)] == []
