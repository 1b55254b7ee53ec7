"""The words that only a browser shows or speaks. Its templates and scripts have none of their own.

Those that the terminal shows too are in `journal/labels.py` and `journal/wording.py`.
"""

from nkr_tui.journal.wording import die_words
from nkr_tui.rules.dice import Die

LANGUAGE = "en"
PRODUCT = "nkr"
NEEDS_SCRIPTS = "This page needs JavaScript. Turn it on, or ask your GM for an ssh seat."

# Getting in
JOIN = "Join the table"
OPENING_LINK = "Opening your link…"
ASK_NAME = "What do your friends call you?"
ABOUT_NAME = "Your own name. Your character comes next."
ASK_TO_PLAY = "Ask to play"
ASK_TO_WATCH = "Just watch"
UNREACHABLE = "The table cannot be reached. Check your connection, and try again."
KNOCKING = "Waiting for the GM"
HELLO = "Hello,"
GM_TOLD = "The GM has been told that you are here."
KEEP_OPEN = "Keep this page open. The game appears as soon as they let you in."
REFUSED = "Not at the table"
JOIN_AGAIN = "Join again"

# Trouble
RECONNECTING = "Reconnecting…"
TOO_LONG = "That is too long to send."
CHANGED = "That has just changed. Look at it again."
INTERRUPTED = "The connection dropped just then. See whether that went through."

# Getting about
SECTIONS = "Sections"
TABS = {"play": "Play", "scene": "Encounter", "sheet": "Party", "story": "Story", "more": "More"}
BACK = "Back"
CLOSE = "Close"
TYPE_HERE = "Type here"
# In the place of a key, in advice that was written for a keyboard.
THE_MENU = "the menu"

# Play
LOG = "Log"
ENTRIES = "Rolls and talk"
EARLIER = "Earlier"
NEWEST = "Newest"
OPEN = "Open"
LATEST_ROLL = "The latest roll"
YOUR_MOVE = "Your move"
YOUR_CHECK = "Your check"
THE_ROLL = "The roll"
ODDS = "Odds"
IDEAS = "Ideas"
LESS = "less"
MORE = "more"

# Talk
WHO_HEARS = "Who hears"
SAY_TO = "Say to"
READ_BY = "Read by"
BACK_TO_TALK = "Back to talk"
TALK_BOX = "Say something, or type a command"
COMMANDS_ONLY = "Type a command, such as /help"
FREE_DICE = "Free dice"
SEND = "Send"

# Sheets and reading
NOTES = "Notes"
SEARCH = "Search"
SEARCH_THE_LOG = "Search the log"
SESSIONS = "Sessions"
TABLE = "Table"
THE_MARK = "The mark, like the second number,"

# More
YOU = "(you)"
ON_THIS_DEVICE = "On this device"
# By the name under which a browser keeps it: a label, and the choices with the usual one first.
DEVICE_SETTINGS = {
    "theme": ("Colours", {"": "As the device", "light": "Light", "dark": "Dark"}),
    "alerts": (
        "When you are wanted",
        {"": "Vibrate", "sound": "Vibrate and chime", "off": "No alert"},
    ),
}
SET_UNDER_MORE = f"On this page, that is set under {TABS['more']}."


def about_entry(time_of_day: str) -> str:
    return f"More about the entry of {time_of_day}"


def spoken_die(die: Die) -> str:
    """It may not have been rolled yet."""
    return die_words(die) if die.face else f"{die.label or die.role} {die.name}"
