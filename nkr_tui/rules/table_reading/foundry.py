"""Tables in the JSON that Foundry VTT exports for a RollTable."""

import html
import re
from itertools import pairwise
from typing import Any

import orjson
from pydantic import BaseModel

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import quoted
from nkr_tui.common.user_files import validated
from nkr_tui.rules.bands import write_range
from nkr_tui.rules.table_reading.drafts import DraftRow, Findings, TableDraft
from nkr_tui.rules.tables import check_row_count

_DOCUMENT_LINK = re.compile(r"@(\w+)\[([^\[\]]*)\]\{([^{}]*)\}")
_INLINE_ROLL = re.compile(
    r"\[\[(?:/(?:r|roll|gmr|gmroll|br|blindroll|pr|publicroll) |(?=[ (]*[0-9]*d[0-9]))"
    r"((?:[^\[\]#]|\[[^\[\]]*\])++)(?:#[^\[\]]*)?\]\](?:\{([^{}]*)\})?"
)


class _Result(BaseModel):
    range: tuple[int, int]
    # Up to version 12 a result has text. From 13 it has a name and a description.
    text: str | None = None
    name: str | None = None
    description: str | None = None
    # What it points to: `collection` up to version 9, `documentCollection` up to 12, then a UUID.
    collection: str | None = None
    documentCollection: str | None = None
    documentUuid: str | None = None

    def outcome(self) -> str:
        name, description = _plain(self.name or self.text), _plain(self.description)
        kinds = (self.collection, self.documentCollection, *(self.documentUuid or "").split("."))
        if "RollTable" in kinds and name:
            name = f"[[{name}]]"
        if not name or description.startswith(name):
            return description
        return f"{name}: {description}" if description else name


class _Table(BaseModel):
    name: str = ""
    formula: str | None = None
    description: str | None = None
    results: list[_Result]


def find_in_json(text: str) -> Findings:
    findings = Findings()
    documents = _documents(text)
    tables = [it for it in documents if isinstance(it, dict) and "results" in it]
    if not tables:
        raise Refusal("this JSON is not a RollTable that Foundry exported: it has no “results”.")
    if others := len(documents) - len(tables):
        findings.left_out.append(f"whatever is not a RollTable ({others:,} of {len(documents):,})")
    for data in tables:
        draft = TableDraft([], title=str(data.get("name") or ""), named=True)
        findings.drafts.append(draft)
        try:
            if isinstance(rows := data["results"], list) and rows and isinstance(rows[0], str):
                raise Refusal("its results are in other files. Use Export Data in Foundry.")
            table = validated(_Table, data)
            draft.rows = _rows(table.results)
        except Refusal as refusal:
            draft.fault = str(refusal)
            continue
        draft.dice = [table.formula] if table.formula else []
        if _plain(table.description):
            findings.left_out.append(f"the description of {quoted(table.name)}")
    return findings


def _documents(text: str) -> list[Any]:
    """One table, a list of them, or a compendium, which has one to a line."""
    one_to_a_line = re.match(r"\{.*\}[ \t]*\n\s*\{", text)
    try:
        if one_to_a_line:
            return [orjson.loads(line) for line in text.split("\n") if line.strip()]
        data = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise Refusal(f"not valid JSON: {error}.") from None
    if isinstance(data, dict) and "results" not in data:
        data = data.get("tables") or data.get("items") or data
    return data if isinstance(data, list) else [data]


def _rows(results: list[_Result]) -> list[DraftRow]:
    """Foundry draws every result whose range holds the roll, so those that overlap are joined."""
    check_row_count(len(results))
    edges = sorted({edge for it in results for edge in (it.range[0], it.range[1] + 1)})
    index = {edge: at for at, edge in enumerate(edges)}
    drawn: list[list[tuple[int, str]]] = [[] for _ in edges[1:]]
    for number, result in enumerate(results, 1):
        (low, high), outcome = result.range, result.outcome()
        if low > high:
            raise Refusal(f"row {number}: The range {low}-{high} runs backwards.")
        if not outcome:
            raise Refusal(f"row {number}: the outcome is missing.")
        for at in range(index[low], index[high + 1]):
            drawn[at].append((number, outcome))
    return [
        DraftRow(found[0][0], write_range(low, end - 1), [outcome for _, outcome in found])
        for (low, end), found in zip(pairwise(edges), drawn, strict=True)
        if found
    ]


def _plain(markup: str | None) -> str:
    """Foundry's HTML as text, with its links and rolls as nkr writes them."""
    text = markup or ""
    if re.search("<[A-Za-z/!]", text):
        from bs4 import BeautifulSoup

        soup = BeautifulSoup(text, "html.parser")
        for tag in soup.find_all(["p", "br", "li", "div", "td", "th", "h1", "h2", "h3", "h4"]):
            tag.insert_before(" ")
            tag.insert_after(" ")
        for secret in soup.find_all(class_="secret")[::-1]:
            secret.replace_with(f" <!-- {secret.get_text().replace('-->', '')} --> ")
        text = soup.get_text()
    else:
        text = html.unescape(text)
    text = _INLINE_ROLL.sub(_roll_as_text, text)
    return " ".join(_DOCUMENT_LINK.sub(_link_as_text, text).split())


def _roll_as_text(found: re.Match[str]) -> str:
    dice, label = found[1].strip(), found[2]
    if not label:
        return dice
    return label if re.search("d[0-9]", label) else f"{dice} {label}"


def _link_as_text(found: re.Match[str]) -> str:
    return f"[[{found[3]}]]" if "RollTable" in f"{found[1]}.{found[2]}" else found[3]
