"""Forms for free dice, the oracle, tables and saved checks."""

from collections.abc import Sequence
from functools import partial

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import fold, whole_number
from nkr_tui.game.commands.campaign import Remove, SaveTable
from nkr_tui.game.commands.command import To
from nkr_tui.game.commands.rolls import AskOracle, DrawFromTable, RollDice
from nkr_tui.game.draft import Draft
from nkr_tui.game.entities import SavedTable
from nkr_tui.game.grammar.roll_verbs import pasted_table
from nkr_tui.game.grammar.terms import write_draft
from nkr_tui.game.view import View
from nkr_tui.present.dialogs import NO_YES, Dialog, Field, Form, Option, Picker, Values
from nkr_tui.present.pieces import Text
from nkr_tui.present.session import SeatSession
from nkr_tui.rules.free import parse_formula
from nkr_tui.rules.tables import RandomTable

MOST_ROWS_SHOWN = 20
_EVERY_COLUMN = "(every one)"
_USUAL_DICE = ("d4", "d6", "d8", "d10", "d12", "d20", "d100", "2d6")
_UNSURE = "from worst to best"


def _draw_fields(session: SeatSession) -> list[Field]:
    real = [Field("dice", "Real dice", hint="optional: the faces that you rolled")]
    return [Field("secret", "Secret", options=NO_YES), *(real if session.may_type_dice else [])]


def _to(values: Values) -> To:
    return () if values["secret"] == "yes" else None


def dice_form(session: SeatSession) -> Form:
    def submit(values: Values) -> RollDice:
        formula = str(parse_formula(values["formula"] or "1d20"))
        return RollDice(
            formula=formula, label=values["label"], dice=values.get("dice", ""), to=_to(values)
        )

    def guide(values: Values, key: str) -> Sequence[Text]:
        from nkr_tui.game.grammar.roll_preview import preview_dice  # a launch does not need it

        reading = preview_dice(parse_formula(values["formula"] or "1d20"), "").reading
        usual = Text(f"Such as {', '.join(_USUAL_DICE)}", "quiet", ideas=_USUAL_DICE)
        return [Text(reading, "quiet"), usual]

    fields = [Field("formula", "Dice", hint="1d20"), Field("label", "For"), *_draw_fields(session)]
    return Form("Free dice", fields, submit, "roll", guide)


def oracle_form(session: SeatSession) -> Form:
    def submit(values: Values) -> AskOracle:
        likely = None if values["likely"] == _UNSURE else int(values["likely"].split()[0])
        return AskOracle(
            question=values["question"], likelihood=likely, dice=values["dice"], to=_to(values)
        )

    chances = [*(f"{step} in 10" for step in range(1, 11)), _UNSURE]
    fields = [
        Field("question", "Question", hint="Is the ferry still running?"),
        Field("likely", "Chance of yes", chances[4], options=chances),
        *_draw_fields(session),
    ]
    return Form("Ask the oracle", fields, submit, "ask")


def _rows(table: RandomTable) -> list[Text]:
    rows = (Text(row.label, lead=row.range) for row in table.rows[:MOST_ROWS_SHOWN])
    return [Text(f"Rolled on {table.dice}", "quiet"), *rows]


def table_form(table: RandomTable | None = None) -> Form:
    def read(values: Values) -> SaveTable:
        return pasted_table(values["name"], values["rows"], values["dice"])

    def guide(values: Values, key: str) -> Sequence[Text]:
        if not values["rows"].strip():
            return ()
        command = read(values)
        left_out = (Text(f"Left out: {note}", "warning") for note in command.left_out)
        return [*left_out, *_rows(command.table)]

    rows = table.written() if table else ""
    fields = [
        Field("name", "Name", table.name if table else "", "Reaction"),
        Field("rows", "Rows", rows, "1-3 hostile, on a line each; or paste a table", kind="text"),
        Field("dice", "Dice", table.dice if table else "", "worked out from the rows"),
    ]
    return Form(
        f"The table {table.name}" if table else "New table",
        fields,
        read,
        "save",
        guide,
        step_through=table is None,
    )


def draw_form(session: SeatSession, table: RandomTable) -> Form:
    def submit(values: Values) -> DrawFromTable:
        modifier = whole_number(values["modifier"] or "0", "The modifier", -1000, 1000)
        return DrawFromTable(
            table=table.name,
            modifier=modifier,
            count=whole_number(values["count"] or "1", "How many", 1, 20),
            column=values.get("column", "").removeprefix(_EVERY_COLUMN),
            dice=values["dice"],
            to=_to(values),
        )

    headings = [column.heading for column in table.columns if column.heading and not column.secret]
    fields = [
        *_draw_fields(session),
        Field("modifier", "Modifier", hint="optional, such as +1"),
        Field("count", "How many", hint="1; no row comes twice"),
        *([Field("column", "Column", options=[_EVERY_COLUMN, *headings])] * (len(headings) > 1)),
    ]
    return Form(table.name, fields, submit, "draw", lambda *_: _rows(table))


def _check_words(view: View, draft: Draft) -> str:
    try:
        return write_draft(draft, view)
    except Refusal as refusal:
        return str(refusal)


def other_dice(session: SeatSession) -> Dialog:
    view = session.view
    if not session.is_gm:
        return dice_form(session)
    options = [
        Option("Free dice", partial(dice_form, session), "2d6+1, 4d6kh3, d%"),
        Option("Oracle", partial(oracle_form, session), "ask the dice about the world"),
        Option("New table", table_form, "type or paste its rows"),
        *(
            Option(saved.name, partial(session.build, saved.draft), _check_words(view, saved.draft))
            for saved in view.saved_checks
        ),
        *(
            Option(it.name, partial(draw_form, session, it), f"table, {it.dice}")
            for it in view.drawable_tables
        ),
        Option("Edit or remove a saved one", partial(_saved_picker, view)),
    ]
    return Picker("Other dice", options)


def _saved_picker(view: View) -> Picker:
    tables = sorted(view.state.all(SavedTable), key=lambda it: fold(it.table.name))
    removals = [
        *((it.table.name, Remove(kind="table", id=it.id)) for it in tables),
        *((it.name, Remove(kind="check", id=it.id)) for it in view.saved_checks),
    ]
    if not removals:
        raise Refusal("No table or check has been saved yet.")
    options = [
        *(Option(f"Edit {it.table.name}", partial(table_form, it.table)) for it in tables),
        *(Option(f"Remove {name}", it.but, it.kind) for name, it in removals),
    ]
    return Picker("Saved tables and checks", options)
