"""The help for typed commands."""

from collections.abc import Iterator

from nkr_tui.game.grammar.parse import GROUPS, find_verb, split_verb
from nkr_tui.game.view import View

TERMS = (
    ("+2 high ground, -1", "a modifier, with its reason"),
    ("+Skill, ++Skill, -Skill", "a skill, stat or item; extremely relevant; the opponent's"),
    ("not=Skill", "a ruling that the skill does not help here"),
    ("vs=Guard, fight=Goblins", "opposition; a fight, in which blows land"),
    ("help=Oskar", "a helper: one is +1, two are +2, four are +3"),
    ("stunt=disarm, stunt=disarm:2", "an effect on a success, and its price"),
    ("stakes=they get away", "what is at risk"),
    ("without=Rain", "leave out a standing modifier"),
    ("harm=+1, harm=chosen", "the actor's blow does harm, this much worse; the winner chooses"),
    ("harm=rolled", "throw the harm table's dice with those of the fight"),
    ("diff=7, table=Reaction", "the difficulty or target; an analogue roll"),
    ("affinity=physical", "one-roll: the affinity that applies"),
    ("time=10m, impact=+1, attrition=d6", "one-roll: each adds its dice"),
    ("side=Party", "in a clash, the side that rolls"),
    ("to=gm, to=Ana", "who sees it, beside you, the GM and any called player"),
    ("blind=yes", "the player rolls, and only the GM sees the terms and the result"),
    ("dice=4,17, dice=none", "the faces of real dice; no dice"),
    ("rules=one-roll", "another ruleset for this check"),
)

DICE_FORMS = (
    ("2d6+1, 3d6 x 10, (1d6+1)/2", "arithmetic; division rounds down"),
    ("1d8 slashing + 2d6 [fire]", "labels"),
    ("4d6kh3, 2d20kl1, 4d6dl1", "keep the highest or the lowest; drop"),
    ("1d20+5 adv, 1d20 dis", "the better or the worse of two"),
    ("3d6!, 3d6!>=5", "explode on the top face; on 5 or more"),
    ("4d6r1, 2d6ro<=2", "reroll every time; reroll once"),
    ("6d10>=7", "count successes"),
    ("4dF, d66, d%, 2W6", "Fate dice; two digits; d100; 2d6"),
    ("6x 4d6kh3", "six separate rolls"),
)


def help_report(text: str, view: View) -> Iterator[str]:
    if text:
        verb = find_verb(split_verb("/" + text.lstrip("/"))[0], view)
        yield from (verb.usage, f"  {verb.summary}")
        if "[terms]" in verb.usage:
            yield from (f"  {term:<36}{meaning}" for term, meaning in TERMS)
        if verb.name in ("roll", "odds"):
            yield from (f"  {form:<36}{meaning}" for form, meaning in DICE_FORMS)
        if verb.keys and "[terms]" not in verb.usage:
            yield f"  Keys: {' '.join(f'{key}=' for key in verb.keys)}"
        return
    yield "Text without a slash is said to the table. /help check lists the terms of a check."
    for group in GROUPS:
        if verbs := [verb for verb in group.verbs if verb.open_to(view)]:
            yield group.title
            yield from (f"  {verb.usage}: {verb.summary}" for verb in verbs)
