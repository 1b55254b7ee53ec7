"""A vault of 2,000 pages in the large campaign: importing it, reading it, and playing beside it."""

from random import Random
from statistics import median

from tests.bench.report import Goal, duration, megabytes, within
from tests.bench.rig import READY
from tests.bench.screen import CLEAR_LINE, ESCAPE, memory

FILES, ROOMS = 200, 9
DOWN = "\x1b[B"
# Each prefix of this is the title of one room, so that every key of a search opens another page.
NEEDLE = "Lanternfishery"
WORDS = (
    "the a cold stair lantern door iron under water guard bell rope shadow keeps old stone of "
    "and north hall dust beyond candle rusted whisper key vault moss narrow warm smoke in to"
)


def _room(random, file, room):
    def prose(words):
        return " ".join(random.choices(WORDS.split(), k=words)).capitalize() + "."

    number, other = file * ROOMS + room, random.randrange(FILES)
    title = NEEDLE[: number + 3] if number + 3 <= len(NEEDLE) else f"Room {number}"
    link = f"[[Region {other}#Room {other * ROOMS + random.randrange(ROOMS)}|a far door]]"
    yield f"## {title}\n\n> Mark{number}x {prose(50)}\n\n{prose(70)} Through {link} are 2d6 rats."
    yield f"> [!secret]\n> {prose(25)}\n\n{prose(60)}\n\n- [ ] {prose(6)}"
    if room % 4 == 3:
        yield "| d6 | Find |\n|---|---|\n" + "".join(f"| {n} | {prose(5)} |\n" for n in range(1, 7))


def write_vault(folder):
    random = Random(2000)
    folder.mkdir(exist_ok=True)
    for file in range(FILES):
        rooms = (part for room in range(ROOMS) for part in _room(random, file, room))
        text = "\n\n".join([f"The region of {file}.", *rooms])
        (folder / f"Region {file}.md").write_text(text, encoding="utf-8")


def _pages_opened(rig, screen):
    """Each for the first time, by an arrow in the outline."""
    for region in rig.times(5):
        screen.type(CLEAR_LINE)
        screen.paste(f"Mark{(region + 50) * ROOMS}x")
        screen.type(CLEAR_LINE)
        screen.settle()
        for room in range(1, ROOMS):
            yield screen.paint(DOWN, f"Mark{(region + 50) * ROOMS + room}x")


def _search_keys(rig, screen):
    for _ in rig.times(4):
        screen.type(CLEAR_LINE)
        screen.paste(NEEDLE[:3])
        for place in range(3, len(NEEDLE)):
            yield screen.paint(NEEDLE[place], f"Mark{place - 2}x")


def _roll(screen, number):
    screen.paste(f"/check Mira n{number}")
    seconds = screen.paint("\r", "% chance")
    screen.settle(0.6)
    return seconds


def add_to_large(rig):
    """Every row on the large campaign is measured with the book in it."""
    write_vault(rig.scratch / "vault")
    rig.reset()
    rig.run("import", "large", rig.scratch / "vault")
    rig.sources["large"] = (rig.saves / "large").rename(rig.scratch / "large-with-book")


def book(rig):
    for name in ("bookless", "book"):
        rig.copy(rig.campaigns / "large", name)
    seconds = rig.seconds("import", "book", rig.scratch / "vault")
    yield Goal("importing 2,000 pages", "≤ 5 s", duration(seconds), seconds <= 5)
    rig.run("play", "book", "--plain", input=f"/scene Room 1000\n{READY}")
    rig.run("log", "book", "--search", "road")  # making the index has rows of its own
    rounds = [(rig.launch("bookless"), rig.launch("book")) for _ in rig.times(31)]
    without, beside = map(median, zip(*rounds, strict=True))
    yield within("launch with 2,000 pages", 1.05, "with no book", beside, without)
    with rig.baseline() as bare, rig.table("bookless") as plain, rig.table("book") as screen:
        screen.settle(1)
        for each in (plain, screen):
            each.type("t")
        rounds = [(_roll(plain, n), _roll(screen, n)) for n in rig.times(61)]
        without, beside = map(median, zip(*rounds, strict=True))
        yield within("a roll with 2,000 pages", 1.05, "with no book", beside, without)
        what, used = "the GM's memory, with a place of the book in play", memory(screen.process.pid)
        yield within(what, 2.2, "bare", used, bare.memory, megabytes)
        screen.paint("B", "2,000 pages")
        for what, samples in (
            ("opening a page", _pages_opened),
            ("a key of the book's search", _search_keys),
        ):
            times, key = bare.beside(samples(rig, screen))
            yield within(f"{what}, at 2,000 pages", 5, "bare's key", median(times), key)
        screen.type(ESCAPE)
