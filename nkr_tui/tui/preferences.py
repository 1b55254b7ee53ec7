"""Choosing a theme, remapping keys, and the other settings that are each seat's own."""

from collections.abc import Mapping
from functools import partial
from typing import Any, get_args

from textual.keys import Keys, key_to_character

from nkr_tui.common.refusal import Refusal, placed
from nkr_tui.present.action import Action, ActionGroup
from nkr_tui.present.dialogs import Option, Picker, text_form
from nkr_tui.present.keymap import Keymap, check_usable
from nkr_tui.present.panes.anywhere import ANYWHERE, GROUPS
from nkr_tui.present.session import SeatSession
from nkr_tui.tui.base_app import BaseApp
from nkr_tui.tui.campaign_list_screen import CAMPAIGNS
from nkr_tui.tui.keys import key_name
from nkr_tui.tui.review.actions import REVIEW
from nkr_tui.tui.settings import Colours
from nkr_tui.tui.workshop.screen import WORKSHOP_KEYS

# The groups that only a seat on the campaigns' own computer has.
LOCAL_GROUPS: tuple[ActionGroup[Any], ...] = (CAMPAIGNS, WORKSHOP_KEYS)
ALL_GROUPS: dict[str, ActionGroup[Any]] = GROUPS | {it.id: it for it in (REVIEW, *LOCAL_GROUPS)}
ALL_ACTIONS = {action.id: action for group in ALL_GROUPS.values() for action in group.actions}


def menu(app: BaseApp, session: SeatSession) -> Picker:
    def switch(label: str, name: str) -> Option:
        on = getattr(app.settings, name)
        note = "on; choose to turn off" if on else "off; choose to turn on"
        return Option(label, partial(app.change_settings, app.settings.but(**{name: not on})), note)

    options = [
        Option("Theme", partial(_theme_picker, app), app.settings.theme),
        Option("Colours", partial(_colours_picker, app), app.settings.colours),
        switch("Dice reveal", "dice_reveal"),
        Option("Keys", partial(_keys_picker, app, session), "give an action another key"),
    ]
    if session.view.seat.role == "player":
        options.append(switch("Letter keys without Enter", "instant_keys"))
    options.append(switch("Alerts: bell, title and notification", "alerts"))
    return Picker("Your settings", options)


def choose_theme(app: BaseApp, name: str) -> str:
    app.change_settings(app.settings.but(theme=app.apply_theme(name)))
    return f"The theme is {app.settings.theme}."


def _theme_picker(app: BaseApp) -> Picker:
    def option(name: str) -> Option:
        try:
            file = app.themes.load(name).file
            summary = file.summary if file else ""
        except Refusal as refusal:
            summary = str(refusal)
        preview = partial(app.apply_theme, name)
        return Option(name, partial(choose_theme, app, name), summary, preview=preview)

    names, current = app.themes.names, app.settings.theme
    start = names.index(current) if current in names else 0
    return Picker("Theme", [*map(option, names)], start, cancelled=app.apply_chosen_theme)


def _colours_picker(app: BaseApp) -> Picker:
    def choose(colours: str) -> str:
        app.change_settings(app.settings.but(colours=colours))
        return "Saved. The colours change when you next start or join."

    notes = {"auto": "as the terminal says", "none": "bold, dim and reverse only"}
    depths = get_args(Colours)
    options = [Option(depth, partial(choose, depth), notes.get(depth, "")) for depth in depths]
    return Picker("Colours", options, depths.index(app.settings.colours))


def _keys_picker(app: BaseApp, session: SeatSession) -> Picker:
    def remap(action: Action[Any], typed: str) -> None:
        keys = {id: key for id, key in app.settings.keys.items() if id != action.id}
        if typed:
            keys[action.id] = typed if len(typed) == 1 else typed.lower().replace(" ", "")
        _check_keys_of(action, Keymap(keys))
        app.change_settings(app.settings.but(keys=keys))

    def option(action: Action[Any]) -> Option:
        hint = "such as g, ctrl+g or f2; empty for the usual one"
        form = partial(text_form, action.description, "Key", partial(remap, action), hint=hint)
        key = key_name(app.keymap.keys_of(action)[0])
        return Option(action.description, form, f"{ALL_GROUPS[action.group].title}: {key}")

    role = session.view.seat.role
    groups = (it for it in ALL_GROUPS.values() if app.campaigns or it not in LOCAL_GROUPS)
    actions = [action for group in groups for action in group.open_to(role)]
    return Picker("Which action?", [*map(option, actions)], wide=True)


def _clash(one: Action[Any], other: Action[Any]) -> bool:
    """Whether two actions can be reached from the same place."""
    groups = {one.group, other.group}
    return one is not other and (
        len(groups) == 1 or (ANYWHERE.id in groups and groups <= {*GROUPS})
    )


def _check_keys_of(action: Action[Any], keymap: Keymap) -> None:
    rivals = [it for it in ALL_ACTIONS.values() if _clash(action, it)]
    for key in keymap.keys_of(action):
        check_usable(key)
        if len(key) > 1 and key not in {it.value for it in Keys} and not key_to_character(key):
            raise Refusal(f"{key} is not a key. Name one character, or one such as ctrl+g or f2.")
        if rival := keymap.find(rivals, key, key_name(key), exactly=True):
            raise Refusal(f"{key} is taken: {rival.description}.")


def check_keys(chosen: Mapping[str, str]) -> None:
    """Refuse whatever in settings.json could never work."""
    with placed("settings.json"):
        for id in chosen:
            if id not in ALL_ACTIONS:
                raise Refusal(f"There is no action called {id}.")
            _check_keys_of(ALL_ACTIONS[id], Keymap(chosen))
