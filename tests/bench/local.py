"""The GM's own screen, and saving."""

import json
from itertools import cycle
from statistics import median

from tests.bench.report import Goal, Timing, duration, megabytes, within
from tests.bench.rig import READY, SIZES, WORD, Typist
from tests.bench.screen import BACKSPACE, CLEAR_LINE, ESCAPE, memory

UP = "\x1b[A"


def launch(rig):
    # Taken in turn, so that a slow moment on the machine falls on all alike.
    rounds = [
        (rig.launch(), rig.launch("small"), rig.launch("large"), rig.seconds("roll", "+2", "aim"))
        for _ in rig.times(31)
    ]
    bare, small, large, roll = map(median, zip(*rounds, strict=True))
    yield within("launch to a usable screen", 2.0, "bare", large, bare)
    yield within("launch to a usable screen", 1.1, "the small campaign", large, small)
    yield within("`nkr roll` as a whole process", 1, "bare's launch", roll, bare)
    yield Timing("`nkr play`, to a usable screen", small, large)


def _odds(screen, key, net):
    return screen.paint(key, f"Net +{net}: roll {net + 1} dice", "Critical success", "%")


def _typed_modifiers(rig, screen):
    screen.paint(f"{CLEAR_LINE}/check Mira aim +", "aim +")
    for _, net in zip(rig.times(60), cycle(range(2, 10))):
        seconds = _odds(screen, str(net), net)
        screen.type(BACKSPACE)
        screen.settle()
        yield seconds


def _toggled_modifiers(rig, screen):
    _odds(screen, "1", 1)
    screen.paint(ESCAPE, "Modifier")
    steps = cycle((("+", 2), ("+", 3), ("-", 2), ("-", 1)))
    return (_odds(screen, *next(steps)) for _ in rig.times(60))


def keys(rig):
    with rig.baseline() as bare, rig.table("large") as screen:
        screen.type("t")
        typist = Typist(screen)
        times, key = bare.beside(typist.key() for _ in rig.times(100))
        yield within("typed key to paint, median", 1.5, "bare", median(times), key)
        for how, samples in (("typed", _typed_modifiers), ("toggled", _toggled_modifiers)):
            times, key = bare.beside(samples(rig, screen))
            yield within(f"a modifier {how}, to new odds", 3, "bare's key", median(times), key)
        used = memory(screen.process.pid)
        yield within("the GM's memory, not hosting", 2.2, "bare", used, bare.memory, megabytes)


def _check_line_keys(rig, screen):
    for _ in rig.times(3):
        screen.paste("/check Mira ")
        yield from (screen.paint(key, WORD[: n + 1]) for n, key in enumerate(WORD))
        screen.type(CLEAR_LINE)


def _arrows(rig, screen, pane):
    screen.type(pane)
    screen.settle(0.3)
    return (screen.paint(UP, "▌") for _ in rig.times(60))


def full_panes(rig):
    thugs = "".join(f"/npc Thug {number}\n" for number in range(100))
    rig.run("play", "large", "--plain", input=thugs + READY)
    with rig.baseline() as bare, rig.table("large") as screen:
        screen.type("t")
        times, key = bare.beside(_check_line_keys(rig, screen))
        yield within("a key in a `/check` line", 3, "bare's key", median(times), key)
        screen.paint(ESCAPE, "Help")
        for what, pane in (("an encounter of 100", "1"), ("a cast of 400", "2c"), ("the log", "4")):
            times, key = bare.beside(_arrows(rig, screen, pane))
            yield within(f"an arrow in {what}", 3, "bare's key", median(times), key)


def saving(rig):
    # Whole pages' worth, since a save costs more as its page fills.
    times = json.loads(rig.script("save_probe.py", rig.saves, str(100 * len(rig.times(10)))))
    small, large, stock = (median(times[name]) for name in (*SIZES, "stock"))
    yield within("one durable save", 1.2, "the small campaign's", large, small)
    figures = f"{stock / large:,.0f}× ({duration(large)} against {duration(stock)})"
    yield Goal("one durable save", "≥ 500× faster than stock TinyDB", figures, stock >= 500 * large)
    snapshots = (max(times[f"{size} tidy"]) for size in SIZES)
    yield Timing("the snapshot that follows every 100th save, slowest", *snapshots)


def _at_the_bar(rig, size):
    times = {}

    def measure(what, line, key, *texts):
        screen.paste(line)
        times.setdefault(what, []).append(screen.paint(key, *texts))
        screen.type(CLEAR_LINE)

    with rig.table(size) as screen:
        screen.type("t")
        for number in rig.times(9):
            measure(
                "Tab completes an NPC's name", "/check Mira strike vs=Aldo As", "\t", "=Aldo Ashby"
            )
            measure("Enter to a roll on screen", f"/check Mira n{number}", "\r", "% chance")
            screen.paint(f"/set Mira mental={number + 1}\r", f"Mira: mental {number + 1}")
            measure("`/undo`", "/undo", "\r", "Undid")
            measure("`/redo`", "/redo", "\r", "Redid")
            screen.settle(0.3)
        screen.paste("/check Mira ")
        times["a key in a `/check` line"] = screen.spell(WORD)
    return {what: median(each) for what, each in times.items()}


def commands(rig):
    small, large = (_at_the_bar(rig, size) for size in SIZES)
    return (Timing(what, small[what], large[what]) for what in small)
