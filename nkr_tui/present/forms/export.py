"""Writing the log or the story to a file."""

from collections.abc import Sequence
from pathlib import PurePath

from nkr_tui.common.new_files import write_new_file
from nkr_tui.common.refusal import Refusal
from nkr_tui.game.grammar.campaign_verbs import typed_path
from nkr_tui.journal.exports import ENDINGS, STORY_FORMS, file_name
from nkr_tui.journal.filters import last_session
from nkr_tui.present.dialogs import Field, Form, Values
from nkr_tui.present.export_job import export_file
from nkr_tui.present.pieces import Text
from nkr_tui.present.session import SeatSession

FORMATS = {"Web page": "html", "Markdown": "md", "Text": "text", "CSV": "csv", "JSON": "json"}
EVERY_SESSION = "All"
STORY, WHOLE_LOG = "The story", "The whole log"
PUBLIC_ONLY, WITH_SECRETS = "Left out", "Included"


def require_host(session: SeatSession) -> None:
    if not session.host:
        raise Refusal("A remote seat cannot write files. The host can export with nkr log.")


async def export(
    session: SeatSession,
    path: str = "",
    number: int | None = None,
    secrets: bool = False,
    story: bool = False,
) -> None:
    """Session `number`, or all of them. With no path, it is a web page named for the campaign."""
    require_host(session)
    front_end, client = session.front_end, session.client
    path = typed_path(path) or file_name(session.view, number, "html", story)

    async def write() -> None:
        front_end.say(
            await export_file(
                client, write_new_file, path, number, secrets, front_end.progress, story
            )
        )

    await front_end.in_background(write())


def export_form(session: SeatSession, number: int | None = None, whole: bool = False) -> Form:
    require_host(session)
    number = number or last_session(session.view.state)

    def chosen(values: Values) -> int | None:
        return None if values["sessions"] == EVERY_SESSION else number

    def form(values: Values) -> str:
        """A file's own ending wins."""
        suffix = PurePath(typed_path(values["file"].strip())).suffix.lower()
        return next((it for it in ENDINGS if ENDINGS[it] == suffix), FORMATS[values["format"]])

    def is_story(values: Values) -> bool:
        return values["what"] == STORY and form(values) in STORY_FORMS

    def path(values: Values) -> str:
        typed, kind = typed_path(values["file"].strip()), form(values)
        if not typed:
            return file_name(session.view, chosen(values), kind, is_story(values))
        return typed if typed.lower().endswith(ENDINGS[kind]) else typed + ENDINGS[kind]

    def guide(values: Values, key: str) -> Sequence[Text]:
        what = "the story" if is_story(values) else "the whole log"
        where = Text(f"Writes {what} to {path(values)}, unless it exists.", "quiet")
        if values.get("secrets") == WITH_SECRETS:
            return where, Text("It holds whispers, notes and secret rolls.", "secret")
        return where, Text("It holds only what everyone saw.", "quiet")

    def submit(values: Values) -> object:
        secrets = values.get("secrets") == WITH_SECRETS
        return export(session, path(values), chosen(values), secrets, is_story(values))

    secrets = Field("secrets", "Secrets", options=[PUBLIC_ONLY, WITH_SECRETS])
    fields = [
        Field("format", "Format", options=list(FORMATS)),
        Field("what", "Write", options=[STORY, WHOLE_LOG]),
        Field(
            "sessions",
            "Sessions",
            EVERY_SESSION * whole,
            options=[f"Session {number}", EVERY_SESSION],
        ),
        *([] if session.client.players_view else [secrets]),
        Field("file", "File", hint="a name or a path, if you want another", kind="path"),
    ]
    return Form("Export", fields, submit, "export", guide)
