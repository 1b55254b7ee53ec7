"""The campaign's menu: sessions, import, export, rules and switches."""

from functools import partial

from nkr_tui.game.commands.campaign import ChangeSession, Reopen, SetOptions, UseRuleset
from nkr_tui.game.options import OPTIONS
from nkr_tui.game.view import View
from nkr_tui.present.dialogs import NO_YES, Field, Form, Option, Picker, text_form
from nkr_tui.present.forms.rulesets import ruleset_picker, rulesets_of
from nkr_tui.present.session import SeatSession
from nkr_tui.present.typed_lines import run_line


def campaign_options(session: SeatSession) -> list[Option]:
    def session_option(step: str, title: str, label: str) -> Option:
        def command(text: str) -> ChangeSession:
            return ChangeSession.model_validate({"step": step, "text": text})

        return Option(title, partial(text_form, title, label, command))

    view, examples = session.view, "adventure.md, party.csv, or a folder"
    reopen = Option("Let players in again", Reopen, "after a repair")
    return [
        session_option("new", "Start a new session", "Title"),
        session_option("end", "End the session", "Summary"),
        session_option("title", "Name this session", "Title"),
        Option(
            "Import an adventure, a party or tables",
            partial(_file_form, session, "import", "Import", examples),
        ),
        Option("Export the log", partial(_export_form, session)),
        Option("Change the rules", partial(_ruleset_picker, session)),
        Option("Make or tune a game", partial(run_line, session, "/workshop"), "in the workshop"),
        Option("Campaign switches", partial(_switches_form, view), ", ".join(OPTIONS)),
        *([reopen] if view.campaign.closed_to_players else []),
    ]


def _export_form(session: SeatSession) -> Form:
    from nkr_tui.present.forms.export import export_form  # the exports are slow to import

    return export_form(session)


def _ruleset_picker(session: SeatSession) -> Picker:
    own = Option(
        "Your own file",
        partial(_file_form, session, "rules", "A ruleset", "grim.toml"),
        detail="The campaign keeps a copy of it.",
    )
    return ruleset_picker(
        "The campaign's rules",
        rulesets_of(session.view),
        lambda name: UseRuleset(name=name),
        session.view.campaign.ruleset,
        [own],
    )


def _file_form(session: SeatSession, verb: str, title: str, hint: str) -> Form:
    return text_form(title, "File", lambda it: run_line(session, f"/{verb} {it}"), "", hint, "path")


def _switches_form(view: View) -> Form:
    fields = [
        Field(key, key.capitalize(), NO_YES[getattr(view.campaign, key)], meaning, NO_YES)
        for key, meaning in OPTIONS.items()
    ]
    form: Form = Form("Switches", fields, lambda values: SetOptions(values=form.changed(values)))
    return form
