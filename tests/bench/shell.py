"""Every subcommand, as a whole process."""

import time
from contextlib import contextmanager
from itertools import count
from statistics import median

from nkr_tui.journal.exports import ENDINGS
from tests.bench.report import Timing
from tests.bench.review import _never_blocks
from tests.bench.rig import SIZES
from tests.bench.stock import beside_r, in_r

# {size} is the campaign, and {new} has not been used before.
COMMANDS = (
    "--help",
    "new campaign-{new}",
    "list",
    "roll 3d6",
    "roll 100x 5d6!kh3",
    "odds +2",
    "odds 4d6kh3",
    "odds 20d6!",
    "odds 100d10kh50",
    "rules",
    "rules nkr-d20",
    "play {size} --plain",
    "invite {size} Ana",
    "import {size} party-{new}.csv",
    "log {size} --session 1",
    "log {size} --search lantern",
    "stats {size}",
)
# These read the whole campaign. Each has its target, in R.
EXPORTS = {"text": 3, "md": 3, "html": 4, "json": 3, "csv": 3}
STORIES = {form: EXPORTS[form] for form in ("text", "md", "html")}
WHOLE_CAMPAIGN = {
    "doctor {size}": 2,
    **{f"log {{size}} --format {form}": most for form, most in EXPORTS.items()},
    **{f"log {{size}} --story --format {form}": most for form, most in STORIES.items()},
}

_numbers = count(1)


def _typical(rig, measure, *arguments):
    return median(measure(rig, *arguments) for _ in rig.times(3))


def _command(rig, command, size):
    new = next(_numbers)
    party = "".join(f"Hero {new}-{number},Falconry\n" for number in range(6))
    (rig.scratch / f"party-{new}.csv").write_text(f"name,skills\n{party}")
    return rig.seconds(*command.format(size=size, new=new).split())


def _until_shown(rig, command, text, size):
    start = time.perf_counter()
    with rig.screen(*command.format(size=size).split()) as screen:
        screen.expect(text.format(size=size))
        return time.perf_counter() - start


def _draws(rig, size):
    """Twenty draws of 20 rows from a table of 1,000, each with dice and a link."""
    rows = "; ".join(f"1d4 guards of gate {number} with [[Purse]]" for number in range(1000))
    lines = ["/table Purse: 3d6 gp; 2d6 x 10 sp", f"/table Gates: {rows}"]
    lines += ["/table Gates count=20"] * 20
    return rig.seconds("play", size, "--plain", input="\n".join(lines) + "\n")


@contextmanager
def _about_to_export(rig, form):
    path = rig.scratch / f"log-{next(_numbers)}{ENDINGS[form]}"
    with rig.table("large") as screen:
        screen.paint("/", "/")
        screen.paste(f"export {path}")
        yield screen
    path.unlink(missing_ok=True)


def _export_at_the_table(rig, form):
    with _about_to_export(rig, form) as screen:
        return screen.paint("\r", "Wrote")


def _slowest_key_while_exporting(rig):
    with _about_to_export(rig, "html") as screen:
        screen.paint("\r", "Exporting")
        return max(screen.spell("/say the quick brown fox"))


def _completion(rig, size):
    typed = {"COMP_WORDS": f"nkr play {size[:2]}", "COMP_CWORD": "2"}
    return rig.seconds(_NKR_COMPLETE="bash_complete", **typed)


def _title(command):
    return f"`{' '.join(['nkr', *command.format(size='NAME', new='N').split()])}`"


def whole_campaign(rig):
    for command, most in WHOLE_CAMPAIGN.items():
        yield in_r(_title(command), most, *beside_r(rig, _command, command, "large"))
    for form, most in EXPORTS.items():
        what = f"`/export` at the table, as {form}"
        yield in_r(what, most, *beside_r(rig, _export_at_the_table, form))
    yield _never_blocks("the slowest key during an export", _slowest_key_while_exporting(rig))


def subcommands(rig):
    def timing(what, measure, *arguments):
        return Timing(what, *(_typical(rig, measure, *arguments, size) for size in SIZES))

    yield from whole_campaign(rig)
    for command in COMMANDS:
        yield timing(_title(command), _command, command)
    for command, text, what in (
        ("", "{size}", "to its list of campaigns"),
        ("demo", "Help", "to its screen"),
        ("serve {size} --port 0", "127.0.0.1", "until it listens"),
    ):
        yield timing(f"{_title(command)}, {what}", _until_shown, command, text)
    yield timing("`nkr play NAME --plain`, saving 1,000 rows and drawing 400", _draws)
    yield timing("the shell completes a campaign's name", _completion)
