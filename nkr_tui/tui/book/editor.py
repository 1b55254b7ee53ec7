"""Editing a page in the GM's own editor, on the computer that holds the campaign."""

import click
from textual.app import SuspendNotSupported

from nkr_tui.book.pages import BookPage
from nkr_tui.common.refusal import Refusal
from nkr_tui.present.dialogs import Form
from nkr_tui.present.forms.book import page_form, written
from nkr_tui.present.session import SeatSession
from nkr_tui.tui.base_app import BaseApp


async def edit_outside(app: BaseApp, session: SeatSession, page: BookPage) -> Form | str:
    """If the table refuses the text, it comes back in nkr's own editor, and so is not lost."""
    trouble = ""
    try:
        with app.suspend():
            try:
                text = click.edit(page.text, extension=".md")
            except (click.ClickException, OSError, UnicodeError) as error:
                text, trouble = None, f"The editor did not finish: {error}."
    except SuspendNotSupported:
        raise Refusal("This terminal cannot hand over to an editor. Use nkr's own.") from None
    if trouble:
        raise Refusal(trouble)
    if text is None or text.strip() == page.text.strip():
        return "The page is as it was."
    try:
        return await app.client.send(written(page, page.title, text)) or f"Saved {page.title}."
    except Refusal as refusal:
        app.say(str(refusal), trouble=True)
        return page_form(session, page, text=text)
