"""Opening, saving, printing and playing a game. Nothing is replaced or lost without a question."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import clean_name, required_name, slug
from nkr_tui.common.user_files import read_text
from nkr_tui.game.commands.campaign import UseRuleset
from nkr_tui.game.entities import RulesetCopy
from nkr_tui.game.grammar.campaign_verbs import typed_path
from nkr_tui.link.campaign_list import CampaignList
from nkr_tui.link.client import Client
from nkr_tui.link.messages import Link
from nkr_tui.present.dialogs import Field, Form, Option, Picker, Values, confirmation, text_form
from nkr_tui.present.forms.rulesets import ruleset_picker
from nkr_tui.present.pieces import Step, Text
from nkr_tui.rules.loading import BUNDLED, bundled_sources, parse_ruleset, saved_ruleset
from nkr_tui.workshop.design import Design
from nkr_tui.workshop.files import full_path, is_bundled, open_design, replace_file, short_path


def game_picker(
    title: str, client: Client | None, chosen: Callable[[Design], object], others: list[Option]
) -> Picker:
    """The campaign's rulesets, the bundled ones, and any file."""
    sources = bundled_sources()
    if client:
        sources = sources | {it.id: it.source for it in client.view.state.all(RulesetCopy)}

    def from_file(values: Values) -> object:
        return chosen(open_design(typed_path(values["path"])))

    field = Field("path", "File", hint="grim.toml", kind="path")
    file = Option("A file", partial(Form, title, [field], from_file))
    rulesets = {id: saved_ruleset(source) for id, source in sources.items()}
    return ruleset_picker(
        title, rulesets, lambda id: chosen(Design(sources[id])), others=[file, *others]
    )


def unless_unsaved(design: Design, verb: str, go_on: Step) -> Picker | None:
    """The question to ask before a game is closed, if there is one."""
    if not design.unsaved:
        return None
    options = [
        Option(f"Save, and {verb}", partial(save, design, go_on)),
        Option("Go on working", lambda: None),
        Option(f"{verb.capitalize()} without saving", go_on, "the changes are lost"),
    ]
    return Picker(f"{design.ruleset.name} has changes that are not saved", options)


def after_asking(design: Design, verb: str, go_on: Step) -> object:
    return unless_unsaved(design, verb, go_on) or go_on()


def _own_name(design: Design) -> str:
    """A changed game should not pass for the bundled one that it came from."""
    name = design.ruleset.name
    taken = (parse_ruleset(source).name for source in bundled_sources().values())
    return clean_name(f"My {name}") if name in taken else name


def _file_stem(name: str) -> str:
    stem = slug(name) or "my-game"
    return f"my-{stem}" if stem in BUNDLED else stem


def save(design: Design, then: Step | None = None) -> object:
    return _save_to(design, design.path, then) if design.path else save_form(design, then)


def save_form(design: Design, then: Step | None = None) -> Form:
    def file_of(values: Values) -> str:
        typed = typed_path(values["file"]) or _file_stem(values["name"])
        if full_path(typed).is_dir():
            typed = str(Path(typed, _file_stem(values["name"])))
        return typed if typed.lower().endswith(".toml") else f"{typed}.toml"

    def submit(values: Values) -> object:
        design.change((("name",), required_name(values["name"], "game's name")))
        return _save_to(design, full_path(file_of(values)), then)

    fields = [
        Field("name", "Name", _own_name(design)),
        Field("file", "File", hint="empty to name it for the game", kind="path"),
    ]
    return Form(
        "Save the game",
        fields,
        submit,
        "save",
        lambda values, _: [Text(f"As {full_path(file_of(values))}", "quiet")],
        selected=True,
    )


def _save_to(design: Design, path: Path, then: Step | None) -> object:
    def write() -> object:
        text = design.text()
        replace_file(path, text)
        design.saved(path, text)
        shown = f'"{short_path(path)}"' if " " in short_path(path) else short_path(path)
        how = f"Play, below; nkr new NAME -r {shown}; or at a table, /rules {shown}"
        return then() if then else f"Saved. To play it: {how}."

    if is_bundled(path):
        raise Refusal("That folder holds nkr's own games. Save yours somewhere else.")
    if not os.path.lexists(path):
        return write()
    with suppress(Refusal):
        if path == design.path and read_text(path) == design.source:
            return write()
    why = "has changed since it was opened" if path == design.path else "already exists"
    options = [
        Option("Choose another name", partial(save_form, design, then)),
        Option("Replace it", write, "what it holds now is lost"),
    ]
    return Picker(f"{path.name} {why}", options)


def print_form(design: Design) -> Form:
    from nkr_tui.workshop.printing import printed  # Jinja is slow to import

    def submit(values: Values) -> object:
        path = full_path(typed_path(values["file"]))
        text = printed(design.ruleset, path.name)

        def write() -> str:
            replace_file(path, text)
            return f"Wrote {short_path(path)}: the rules, and a character sheet. Open it to print."

        if os.path.lexists(path):
            return confirmation(
                f"{path.name} already exists", "Replace it", write, refusal="Keep it"
            )
        return write()

    usual = design.path or full_path(_file_stem(design.ruleset.name))
    field = Field("file", "File", short_path(usual.with_suffix(".html")), kind="path")
    guide = [Text("A .html file is laid out to print. A .md file is for your notes.", "quiet")]
    return Form("Print the rules and a character sheet", [field], submit, "write", lambda *_: guide)


def play_here(design: Design, client: Client, then: Step) -> Form:
    """Makes it the campaign's default. It asks before it takes the place of another game."""

    async def use(id: str) -> object:
        await client.send(UseRuleset(name=id, source=design.text()))
        then()
        file = f" {design.path.name} is as it was." if design.path and design.unsaved else ""
        return f"The campaign now plays {design.ruleset.name}, and keeps its own copy.{file}"

    def submit(name: str) -> object:
        design.change((("name",), required_name(name, "game's name")))
        view, id = client.view, _file_stem(name)
        copy = view.state.get(RulesetCopy, id)
        if copy and copy.source not in (design.source, design.text()):
            title = f"The campaign already has a game called {view.ruleset(id).name}"
            return confirmation(title, "Replace it", partial(use, id), "/undo takes that back")
        return use(id)

    return text_form(
        f"Play it in {client.view.campaign.name}",
        "Its name",
        submit,
        _own_name(design),
        selected=True,
    )


def play_anew(design: Design, campaigns: CampaignList, sit: Callable[[Link], object]) -> object:
    def start(name: str) -> object:
        return sit(campaigns.open(campaigns.create(name, str(design.path))))

    def ask() -> Form:
        return text_form(
            "Play it in a new campaign", "Campaign", start, design.ruleset.name, selected=True
        )

    return save(design, ask)
