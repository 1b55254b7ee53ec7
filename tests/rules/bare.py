"""Checks with no campaign behind them, as `nkr roll` and `nkr odds` make them."""

from functools import cache
from random import Random

from nkr_tui.game.grammar.parse import parse
from nkr_tui.game.grammar.terms import parse_draft
from nkr_tui.game.grammar.verb import Context
from nkr_tui.game.handlers.alone import handle_alone
from nkr_tui.game.new_campaign import first_state
from nkr_tui.game.planning import plan_check
from nkr_tui.game.seats import GM
from nkr_tui.game.view import View
from nkr_tui.rules.loading import bundled_sources

GRIM = """\
name = "Grim Alleys"
system = "nkr"
base = "1d12"

[[outcomes]]
range = "1-6"
grade = "failure"
label = "It goes badly"

[[outcomes]]
range = "7-12"
grade = "success"
label = "You pull it off"
"""


@cache
def bare(rules="nkr-d20"):
    """`rules` is a bundled name, or the text of a ruleset."""
    source = bundled_sources().get(rules, rules)
    return View(GM, first_state("Test", "own", source), strangers=True)


def planned(terms, rules="nkr-d20"):
    return plan_check(parse_draft(terms, bare(rules)), bare(rules))


def odds(terms, rules="nkr-d20"):
    return {c.grade or c.label: c.probability for c in planned(terms, rules).plan.odds}


def entry(line, rules="nkr-d20"):
    return handle_alone(parse(line, Context(bare(rules))), bare(rules), Random(1), 1)


def roll(terms, rules="nkr-d20"):
    return entry(f"/check {terms}", rules).roll


def with_base(base, modifier_die="", lowest=1, middle=1, highest=2, more=""):
    return (
        f'name = "Own"\nsystem = "nkr"\nbase = "{base}"\nmodifier_die = "{modifier_die}"\n'
        f'outcomes = [{{range = "{lowest}-{middle}", grade = "failure"}},'
        f' {{range = "{middle + 1}-{highest}", grade = "success"}}]\n{more}'
    )
