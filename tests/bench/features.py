"""The book, items, tracks, the story and the workshop, each through the screen and the shell."""

import shutil
from collections import defaultdict
from statistics import median

from tests.bench.report import Timing
from tests.bench.rig import HERE, READY, SIZES
from tests.bench.screen import ESCAPE

EXAMPLE = HERE.parents[1] / "examples" / "the-drowned-bell.md"
SETTING_UP = (
    f"/import {EXAMPLE}",
    "/rules nkr-dungeon",
    "/item Mira 1,000 gold",
    "/scene The belfry",
    READY,
)
# What is timed, the line, and words that show that it is done.
LINES = (
    ("`/scene`, to a place's text", "/scene The bell loft", "pond"),
    ("`/read`", "/read 2", "yellow"),
    ("`/show`", "/show The sexton's note as=Note {n}x", "andout"),
    ("`/give`", "/give Mira party 1{n} gold", "puts"),
    ("`/track`", "/track Mira HP ={n}", "{n}/"),
    ("`/roll 6x 4d6kh3`", "/roll 6x 4d6kh3 scores", "rolls"),
    ("`/table`, from the book", "/table Flotsam", "Table:"),
    ("`/scene`, back to a place", "/scene The belfry", "surplice"),
)
OPENINGS = (
    ("the book opens", "/find zq", "Found"),
    ("`/story`", "/story", "Close"),
    ("`/workshop`, to its chart", "/workshop", "wins"),
)


def _on_screen(rig, size, times):
    with rig.table(size) as screen:
        screen.settle(1)
        for n in range(1, len(rig.times(5)) + 1):
            for what, line, words in (*LINES, *OPENINGS):
                screen.paste(line.format(n=n))
                times[what].append(screen.paint("\r", words.format(n=n)))
                screen.settle(0.4)
                if (what, line, words) in OPENINGS:
                    screen.paint("q" if line == "/workshop" else ESCAPE, "New check")


def _in_the_shell(rig, size, times):
    out = rig.scratch / "out"
    commands = {
        "`/find`, in plain mode": (("play", size, "--plain"), "/find silver tongue"),
        "`/page`, in plain mode": (("play", size, "--plain"), "/page"),
        "`/replay 1`, in plain mode": (("play", size, "--plain"), "/replay 1\n/more"),
        "`/workshop`, in plain mode": (("play", size, "--plain"), "/workshop\nodds"),
        "`nkr log NAME --story --session 1`": (("log", size, "--story", "--session", "1"), ""),
        "`nkr export NAME DIR`": (("export", size, out / "vault"), ""),
        "`nkr import`, of that export": (("import", size, out / "vault"), ""),
        "`nkr backup NAME`": (("backup", size, "-o", out), ""),
        "`nkr odds --you … --them …`": (("odds", "--you", "weapon=2", "--them", "count=4"), ""),
        "`nkr rules -o sheet.html`": (("rules", "nkr-horror", "-o", out / "sheet.html"), ""),
    }
    for _ in rig.times(3):
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        for what, (arguments, lines) in commands.items():
            times[what].append(rig.seconds(*arguments, input=lines))


def features(rig):
    times = {size: defaultdict(list) for size in SIZES}
    for size in SIZES:
        rig.run("play", size, "--plain", input="\n".join(SETTING_UP))
        _on_screen(rig, size, times[size])
        _in_the_shell(rig, size, times[size])
    small, large = times.values()
    return (Timing(what, median(small[what]), median(large[what])) for what in small)
