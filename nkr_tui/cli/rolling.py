"""`nkr roll` and `nkr odds`, which need no campaign."""

import json
import re
import time
from collections.abc import Iterator
from itertools import islice
from random import SystemRandom
from typing import TYPE_CHECKING, Any

import click

from nkr_tui.cli.options import json_option, ruleset_option
from nkr_tui.common.refusal import Refusal

if TYPE_CHECKING:
    from nkr_tui.game.view import View


class WithTerms(click.Command):
    """Keeps terms from the option parser, which would read -rain as -r ain."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options: list[str] = []
        terms: list[str] = []
        words = iter(args)
        side = False
        for word in words:
            # What follows --you or --them describes that side, with no need of quotes.
            if side and not word.startswith("-"):
                options[-1] += f" {word}"
                continue
            if side := word.partition("=")[0] in ("--you", "--them"):
                options.append(word if "=" in word else f"{word}=")
            elif word == "--":
                terms += words
            elif word in ("-r", "--rules", "--ruleset"):
                options += [word, *islice(words, 1)]
            elif re.fullmatch(r"-r(=.+|nkr-.+|scale|one-roll|.+\.toml)", word):
                options += ["-r", word[2:].removeprefix("=")]
            elif word in ("-json", "-help", "-rules"):
                raise Refusal(f"Options have two dashes. Did you mean -{word}?")
            elif word.startswith("--") or word == "-h":
                options.append(word)
            else:
                terms.append(word)
        return super().parse_args(ctx, [*options, "--", *terms] if terms else options)


def bare_table(ruleset: str) -> "View":
    from nkr_tui.game.new_campaign import first_state
    from nkr_tui.game.seats import GM
    from nkr_tui.game.view import View
    from nkr_tui.rules.loading import load_source

    return View(GM, first_state("nkr", *load_source(ruleset)), strangers=True)


@click.command("roll", cls=WithTerms)
@click.argument("terms", nargs=-1)
@ruleset_option
@json_option
def roll_command(terms: tuple[str, ...], ruleset: str, as_json: bool) -> None:
    """Roll a check or free dice.

    As in nkr roll +2 aim -1 rain, or nkr roll 3d6.
    """
    from nkr_tui.common.text import clean_text
    from nkr_tui.common.user_files import refusing_invalid
    from nkr_tui.game.commands.rolls import Check
    from nkr_tui.game.grammar.free_rolls import is_free_dice, parse_roll
    from nkr_tui.game.grammar.terms import parse_draft
    from nkr_tui.game.handlers.alone import handle_alone
    from nkr_tui.journal.wording import wording

    view, text = bare_table(ruleset), clean_text(" ".join(terms))
    with refusing_invalid():
        free = is_free_dice(text, view)
        command = parse_roll(text, view) if free else Check(draft=parse_draft(text, view))
    entry = handle_alone(command, view, SystemRandom(), time.time())
    assert entry.roll
    if as_json:
        details = [detail.text for detail in entry.details]
        rolled = entry.roll.model_dump(mode="json") | {"details": details}
        click.echo(json.dumps(rolled, ensure_ascii=False))
        return
    first, *rest = wording(entry)
    title = first.text.strip() if entry.kind == "dice" or entry.text else ""
    click.echo("\n".join(filter(None, [title, *map(str, rest)])))


@click.command("odds", cls=WithTerms)
@click.argument("terms", nargs=-1)
@click.option(
    "--you",
    multiple=True,
    metavar="SIDE",
    help="Your side in a whole fight: rating=, weapon=, armour= and count=.",
)
@click.option("--them", multiple=True, metavar="SIDE", help="The other side, in the same way.")
@ruleset_option
@json_option
def odds_command(
    terms: tuple[str, ...], you: tuple[str, ...], them: tuple[str, ...], ruleset: str, as_json: bool
) -> None:
    """Show the exact odds of a check, free dice or a whole fight.

    For a fight: nkr odds --you rating=1 weapon=2 --them count=4
    """
    if you or them:
        if terms:
            raise Refusal(f"A whole fight takes no other terms, such as {terms[0]}. Use rating=.")
        _show_fight(ruleset, " ".join(you), " ".join(them), as_json)
        return
    from nkr_tui.common.text import clean_text
    from nkr_tui.game.grammar.free_rolls import is_free_dice, parse_odds
    from nkr_tui.game.grammar.terms import parse_draft
    from nkr_tui.game.planning import plan_check
    from nkr_tui.journal.odds_wording import dice_odds_lines, odds_notes, preview_lines
    from nkr_tui.rules.check import Chance
    from nkr_tui.rules.free.odds import odds_of

    view, text = bare_table(ruleset), clean_text(" ".join(terms))
    extras: dict[str, Any]
    lines: Iterator[str]
    if is_free_dice(text, view):
        formula = parse_odds(text)
        totals = odds_of(formula.root)
        odds = tuple(Chance(label=str(total), probability=p) for total, p in totals.items())
        lines = dice_odds_lines(formula)
        extras = {"summary": str(formula), "notes": odds_notes(formula)}
    else:
        entry = plan_check(parse_draft(text, view), view).entry
        assert entry.roll
        odds, lines = entry.roll.odds, preview_lines(entry)
        risks = [
            d.model_dump(mode="json", exclude={"hidden"}) for d in entry.details if d.probability
        ]
        extras = {"summary": entry.roll.summary, "risks": risks}
    if as_json:
        outcomes = [chance.model_dump(mode="json") for chance in odds]
        click.echo(json.dumps({"outcomes": outcomes, **extras}, ensure_ascii=False))
    else:
        click.echo("\n".join(lines))


def _show_fight(ruleset: str, you: str, them: str, as_json: bool) -> None:
    from nkr_tui.rules.loading import load_source, parse_ruleset
    from nkr_tui.workshop.fight_report import fight_lines
    from nkr_tui.workshop.fights import Fighter, fight_odds

    rules = parse_ruleset(load_source(ruleset)[1])
    sides = Fighter.read(you, rules), Fighter.read(them, rules)
    odds = fight_odds(rules, *sides)
    click.echo(odds.model_dump_json() if as_json else "\n".join(fight_lines(sides, odds)))
