"""Forms for making and looking after campaigns. Each ends by calling `done` with a folder."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from nkr_tui.common.refusal import Refusal
from nkr_tui.common.text import required_name
from nkr_tui.link.campaign_list import CampaignList, Listing
from nkr_tui.present.dialogs import Dialog, Form, Option, Picker, confirmation, text_form
from nkr_tui.present.forms.rulesets import ruleset_picker
from nkr_tui.rules.loading import bundled_sources, parse_ruleset

# Given a folder's name, and words about what happened.
Done = Callable[[str, str], object]


def last_played(listing: Listing) -> str:
    return "damaged" if listing.trouble else f"{datetime.fromtimestamp(listing.played):%d %b %Y}"


def new_campaign_form(campaigns: CampaignList, open_it: Callable[[str], object]) -> Form:
    def ask_rules(name: str) -> Picker:
        if campaigns.is_taken(required_name(name, "campaign's name")):
            raise Refusal(f"There is already a campaign called {name}.")
        return ruleset_picker(
            "Which rules? You can change them later",
            {id: parse_ruleset(source) for id, source in bundled_sources().items()},
            lambda ruleset: open_it(campaigns.create(name, ruleset)),
        )

    return text_form("New campaign", "Name", ask_rules, hint="The Salt Road")


def backup_form(campaigns: CampaignList, listing: Listing, done: Done) -> Form:
    def back_up(path: str) -> object:
        return done(listing.folder, campaigns.back_up(listing.folder, path))

    hint = "a file or a folder; empty for the current folder"
    return text_form(f"Back up {listing.name}", "To", back_up, "", hint, "path", "back up")


def rename_form(campaigns: CampaignList, listing: Listing, done: Done) -> Form:
    def rename(name: str) -> object:
        return done(campaigns.rename(listing.folder, name), "Renamed.")

    return text_form(f"Rename {listing.name}", "Name", rename, listing.name)


def delete_picker(campaigns: CampaignList, listing: Listing, done: Done) -> Picker:
    def delete() -> object:
        campaigns.delete(listing.folder)
        return done("", f"Deleted {listing.name}. Restore takes that back.")

    title = f"Delete {listing.name} ({listing.folder})?"
    return confirmation(title, "Delete it", delete, "it can be restored", "Keep it")


def restore_dialog(campaigns: CampaignList, done: Done) -> Dialog:
    def restore(source: str) -> object:
        folder, trouble = campaigns.restore(source)
        return done(folder, f"Restored. {trouble}")

    hint = "a zip file that nkr made"
    form = text_form("Restore a backup", "File", restore, "", hint, "path", "restore")
    deleted = [
        Option(it.name, partial(restore, it.folder), f"deleted; played {last_played(it)}")
        for it in campaigns.deleted()
    ]
    from_file = Option("From a backup file", lambda: form)
    return Picker("Restore", [*deleted, from_file]) if deleted else form
