"""What each key does in review."""

from collections.abc import Callable
from functools import partial

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.commands.log import Star
from nkr_tui.present.action import ActionGroup
from nkr_tui.present.forms.export import export_form, require_host
from nkr_tui.present.panes.log import remark_form
from nkr_tui.present.story import story
from nkr_tui.tui.review import wording
from nkr_tui.tui.review.panes import ReviewPanes
from nkr_tui.tui.review.search_bar import FILTERS

REVIEW = ActionGroup[ReviewPanes]("review", "Review")


def _footer(**by_place: str) -> Callable[[ReviewPanes], str]:
    return lambda screen: by_place.get(screen.place, "")


_action = partial(REVIEW.action, users="everyone")


@_action(
    "enter",
    "Read the chosen session, encounter or hit",
    _footer(field="Open", sessions="Read", hits="Read in context"),
)
async def read(screen: ReviewPanes) -> None:
    await screen.catch_up()
    if screen.in_contents and screen.finder.contents.bookmark:
        if screen.front == "sessions":
            screen.finder.sessions.action_unfold()
        screen.go_to("log")


@_action(
    "space",
    "Play the session on from here, or pause",
    _footer(sessions="Play", log="Play", playing="Pause"),
)
async def play(screen: ReviewPanes) -> None:
    if screen.replay.playing:
        screen.replay.pause()
        return
    await read(screen)
    if not screen.in_contents:
        screen.replay.play()


@_action("+ =", "Play faster", _footer(playing="Faster"), name="speed(1)")
def faster(screen: ReviewPanes) -> None:
    screen.replay.change_speed(1)


@_action("-", "Play slower", _footer(playing="Slower"), name="speed(-1)")
def slower(screen: ReviewPanes) -> None:
    screen.replay.change_speed(-1)


@_action(
    "*",
    "Star the selected entry, or take its star away",
    _footer(hits="Star", log="Star"),
    users="players",
)
async def star(screen: ReviewPanes) -> object:
    await screen.catch_up()
    return Star(entry=screen.chosen_entry().id)


@_action(
    "m",
    "Add a remark to the selected entry",
    _footer(hits="Remark", log="Remark"),
    users="players",
)
async def remark(screen: ReviewPanes) -> object:
    await screen.catch_up()
    screen.replay.pause()
    return remark_form(screen.chosen_entry().id)


@_action("n", "Go to the next encounter", _footer(log="Next encounter"), name="scene(1)")
async def next_scene(screen: ReviewPanes, steps: int = 1) -> None:
    await read(screen)
    here = screen.chosen_entry().id
    outlines = screen.finder.sessions.outlines.values()
    stops = [id for it in outlines for id in (it.first, *(scene.entry for scene in it.scenes))]
    ahead = [id for id in stops if (id - here) * steps > 0]
    if not ahead:
        raise Refusal(f"There is no {'later' if steps > 0 else 'earlier'} encounter.")
    await screen.replay.show_around(min(ahead, key=lambda id: abs(id - here)))


@_action("b", "Go back an encounter", name="scene(-1)")
async def last_scene(screen: ReviewPanes) -> None:
    await next_scene(screen, -1)


@_action("/", "Search every session", _footer(hits="Change the search"))
def search(screen: ReviewPanes) -> None:
    screen.go_to(str(screen.finder.contents.id), take_focus=False)
    screen.set_focus(screen.finder.bar.field, scroll_visible=False)
    screen.footer.redraw()


def _filter(screen: ReviewPanes, name: str) -> object:
    screen.go_to(str(screen.finder.contents.id))
    return screen.finder.bar.change(name, screen.finder.sessions.outlines.values())


for _name, (_key, _label) in FILTERS.items():
    _action(_key, f"Filter: {_label}", name=f"filter('{_name}')")(partial(_filter, name=_name))


@_action(
    "f",
    "Figures: luck, spotlight, skills and faces",
    _footer(sessions="Figures", log="Figures"),
)
def figures(screen: ReviewPanes) -> None:
    screen.toggle_figures()


@_action("t", "Read the session as a story", _footer(sessions="Story", log="Story"))
async def tell(screen: ReviewPanes) -> object:
    return await story(screen.session, str(screen.session_number))


@_action(
    "e",
    "Export the story or the whole log to a file",
    _footer(sessions="Export", log="Export", figures="Export"),
    needs=lambda screen: require_host(screen.session),
)
def export(screen: ReviewPanes, _: None) -> object:
    return export_form(screen.session, screen.session_number)


@_action("?", "List the keys", "Help")
def help(screen: ReviewPanes) -> object:
    actions = REVIEW.open_to(screen.app.client.view.seat.role)
    return wording.help_page((screen.key_of(it), it.description) for it in actions)


@_action("q Q", "Leave review", lambda screen: "Quit" if screen.alone else "Table")
def leave(screen: ReviewPanes) -> None:
    if screen.alone:
        screen.app.exit()
    else:
        screen.app.pop_screen()
