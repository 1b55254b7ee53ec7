"""What a roll might do to each sheet, with its exact chance, as in "Mira is downed: 5%"."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction

from nkr_tui.common.text import fold, listed, signed
from nkr_tui.game.characters import Character
from nkr_tui.game.effects import suffer, wounds
from nkr_tui.game.entries import Detail
from nkr_tui.game.targets import Targets
from nkr_tui.game.tracks import track_news
from nkr_tui.rules.check import OTHER, Blow, Role

Test = Callable[[Character], bool]


def risks(
    targets: Targets, blows: Mapping[Blow, Fraction], unseen: Test, private: Test
) -> Iterator[Detail]:
    """A chance that depends on where a `private` sheet's tracks stand is for the GM alone."""
    for role in OTHER:
        taken = {blow: chance for blow, chance in blows.items() if blow.on == role}
        by_track = any(blow.tracks for blow in taken)
        for (character, text, is_level), chance in _states(targets, role, taken).items():
            if not (private(character) and (is_level or (by_track and character.count > 1))):
                yield Detail(text=text, probability=chance, hidden=unseen(character))
            elif not character.partial:
                yield Detail.for_gm(text).but(probability=chance)
        yield from _changes(targets, role, taken, unseen)


def _changes(
    targets: Targets, role: Role, blows: Mapping[Blow, Fraction], unseen: Test
) -> Iterator[Detail]:
    """One line for each way that each track can move, as in "Mira: HP −1 to −6"."""
    moves: dict[tuple[str, bool], list[tuple[int, Fraction]]] = defaultdict(list)
    for blow, chance in blows.items():
        for track, change in blow.tracks:
            if change:
                moves[track, change > 0].append((change, chance))
    for (track, _), cases in moves.items():
        who = [it for it in targets.hit_on(role) if fold(track) in targets.tracks_of(it)]
        sizes = sorted((change for change, _ in cases), key=abs)
        amount = " to ".join(dict.fromkeys(map(signed, (sizes[0], sizes[-1]))))
        if who:
            yield Detail(
                text=f"{listed(it.name for it in who)}: {track} {amount}",
                probability=sum((chance for _, chance in cases), Fraction(0)),
                hidden=any(map(unseen, who)),
            )


def _states(
    targets: Targets, role: Role, blows: Mapping[Blow, Fraction]
) -> dict[tuple[Character, str, bool], Fraction]:
    """By who, what becomes of them, and whether that is a level of a track."""
    chances: dict[tuple[Character, str, bool], Fraction] = defaultdict(Fraction)
    for blow, chance in _merged(targets, role, blows).items():
        for character, effect in targets.effects(blow):
            after = suffer(character, effect, targets.ruleset)
            if hurt := wounds(character, after):
                chances[character, hurt, False] += chance
            for level in track_news(character, after, targets.ruleset)[0] if effect.tracks else ():
                chances[character, level, True] += chance
    return dict(sorted(chances.items(), key=lambda item: item[0][2]))


def _merged(targets: Targets, role: Role, blows: Mapping[Blow, Fraction]) -> dict[Blow, Fraction]:
    """An attrition die has many faces. Those between the same thresholds count as the least."""
    thresholds = targets.ruleset.harm.tallies.values()
    edges = {0, 1, *(at - it.tally for it in targets.hit_on(role, True) for at in thresholds)}
    merged: dict[Blow, Fraction] = defaultdict(Fraction)
    for blow, chance in blows.items():
        least = max(edge for edge in edges if edge <= blow.attrition)
        merged[blow._replace(attrition=least)] += chance
    return merged
