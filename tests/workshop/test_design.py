"""Changing a game through the workshop's own rows and forms, and the text that is saved."""

import tomllib
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest

from nkr_tui.common.refusal import Refusal
from nkr_tui.journal.rulebook import NETS, odds_at
from nkr_tui.journal.rules_text import describe
from nkr_tui.present.dialogs import Form
from nkr_tui.present.workshop.listing import parts_of
from nkr_tui.rules.loading import BUNDLED, bundled_sources, parse_ruleset
from nkr_tui.workshop.advice import advise
from nkr_tui.workshop.design import NEW_GAME, Design
from nkr_tui.workshop.odds import odds_of

COMMENTED = """\
# Grim Alleys, by us.
name = 'Grim'   # a working title
system = "nkr"
base = "1d12"
clash.lethal = true

# It should hurt.
[[outcomes]]
range = "1 to 6"
grade = "failure"  # half the time

[[outcomes.effects]]
track = "Stress"
change = 1

# The good part.
[[outcomes]]
range = "7-12"
grade = "success"

[stunts]
disarm = 2  # dear

# What wears you down.
[[tracks]]
name = "Stress"
size = 6
levels = [
    { at = 4, label = "Shaken", modifier = -1 },  # soon
    # and then
    { at = 6, label = "Broken", out = true },
]

[harm.automatic]
injured = 0
downed = 2
dead = 4
# The end.
"""


def bundled(name):
    return Design(bundled_sources()[name])


def row(design, label):
    return next(part for part in parts_of(design) if part.label.startswith(label))


def fill(form, **typed):
    return form.submit({field.key: field.first_value for field in form.fields} | typed)


def edit(design, row_label, /, **typed):
    return fill(row(design, row_label).edit(), **typed)


def ranges(design):
    return [outcome.range for outcome in design.ruleset.outcomes]


def advice(design):
    return " ".join(it.text for it in advise(design, odds_of(design.ruleset)))


@pytest.mark.parametrize("name", BUNDLED)
def test_the_chart_has_the_odds_that_the_table_rolls(name):
    ruleset = bundled(name).ruleset
    charted = {net: [it.chance for it in shares] for net, shares in odds_of(ruleset).items()}
    assert charted == {net: [it.probability for it in odds_at(ruleset, net)] for net in NETS}


def test_an_edge_pushes_its_neighbours_and_stops_at_the_end():
    design = Design()
    row(design, "Mixed").turn(5)
    assert ranges(design) == ["2-10", "11", "12"]
    with pytest.raises(Refusal, match="no further"):
        row(design, "Mixed").turn(1)
    design.undo()
    assert ranges(design) == ["2-6", "7-9", "10-12"] and not design.unsaved
    design.redo()
    assert design.unsaved


def test_outcomes_are_added_retyped_and_removed():
    design = Design()
    edit(design, "Add an outcome", label="Triumph", range="12", grade="critical success")
    edit(design, "Mixed", range="6–8")
    assert ranges(design) == ["2-5", "6-8", "9-11", "12"]
    with pytest.raises(Refusal, match="must start at 2"):
        edit(design, "Failure", range="3-5")
    with pytest.raises(Refusal, match="leave nothing of 6-8"):
        edit(design, "Add an outcome", range="5-9")
    row(design, "Mixed").remove()
    assert ranges(design) == ["2-8", "9-11", "12"]


def test_other_dice_keep_the_chances_and_turning_back_loses_nothing():
    design = bundled("nkr-story")
    row(design, "Base").turn(1)
    assert ranges(design) == ["1-5", "6-35", "36-65", "66-95", "96-100"]
    for _ in range(5):
        row(design, "Base").turn(-1)
    assert ranges(design) == ["1", "2", "3-4", "5", "6"]
    with pytest.raises(Refusal, match="No more"):
        row(design, "Base").turn(-1)
    edit(design, "Base", text="1d20")
    assert not design.unsaved


def test_new_names_are_followed_and_removals_take_their_uses():
    design = Design()
    edit(design, "Add hit points")
    edit(design, "HP", name="Vigour", size="12")
    edit(design, "damage", name="hurt")
    track, effect = design.ruleset.tracks[0], design.ruleset.outcomes[0].effects[0]
    assert (track.start, effect.track, effect.change) == (12, "Vigour", "-hurt")
    row(design, "Vigour").remove()
    assert not any(outcome.effects for outcome in design.ruleset.outcomes)


def test_the_ladder_is_renamed_lengthened_and_shortened():
    design = bundled("nkr-cowboy")
    edit(design, "Add a step", name="winged", modifier="-2", automatic="0")
    edit(design, "dead", name="six feet under")
    fill(
        next(it for it in parts_of(design) if it.place == ("harm", "steps", 0)).edit(),
        name="grazed",
    )
    harm = design.ruleset.harm
    assert harm.severities == {"grazed": -2, "winged": 0, "downed": 2, "six feet under": 5}
    assert design.ruleset.readings[1].rows[-1].harm == "six feet under"
    next(it for it in parts_of(design) if it.place == ("harm", "steps", 2)).remove()
    assert [it.harm for it in design.ruleset.readings[0].rows] == ["grazed", "winged"]


def test_comments_and_spelling_stay_where_they_were():
    design = Design(COMMENTED)
    edit(design, "Add an outcome", label="Barely", range="7")
    edit(design, "Name", summary="Knives in the rain.")
    row(design, "Shaken").turn(-1)
    row(design, "disarm").turn(1)
    edit(design, "Add a field", name="Class")
    changes = {
        "= true\n\n# It": '= true\nsummary = "Knives in the rain."\n\n# It',
        "# The good": '[[outcomes]]\nrange = "7"\nlabel = "Barely"\ngrade = "mixed"\n\n# The good',
        '"7-12"': '"8-12"',
        "disarm = 2": "disarm = 3",
        "at = 4": "at = 3",
        "# The end.": '\n[[fields]]\nname = "Class"\n# The end.',
    }
    expected = COMMENTED
    for old, new in changes.items():
        expected = expected.replace(old, new)
    assert design.text() == expected
    windows = Design(COMMENTED.replace("\n", "\r\n"))
    windows.change(((), design.data))
    assert windows.text() == expected.replace("\n", "\r\n")


TYPED = ["", "0", "1", "-1", "2", "3-4", "6", "0.5", "2d6", "Grit", 'a "b" \\', "-damage", "dead"]


@pytest.mark.parametrize("seed", range(26))
def test_whatever_is_done_the_text_says_exactly_that(seed):
    sources = [NEW_GAME, COMMENTED, COMMENTED, *bundled_sources().values()]
    design, random = Design(sources[seed % len(sources)]), Random(seed)
    for _ in range(60):
        part = random.choice([it for it in parts_of(design) if it.place])
        step = random.choice(
            [it for it in (part.edit, part.turn, part.remove, part.add_effect) if it]
        )
        with suppress(Refusal):
            form = step(random.choice((-1, 1))) if step is part.turn else step()
            if isinstance(form, Form):
                asked = (it for it in form.fields if not it.first_value or random.random() < 0.3)
                fill(form, **{it.key: random.choice(it.options or TYPED) for it in asked})
    assert tomllib.loads(design.text()) == design.data
    advice(design)
    assert describe(parse_ruleset(design.text()), reach=0)


def test_advice_has_the_games_own_numbers():
    words = advice(bundled("nkr-d20"))
    assert "The first +1 adds 25 points: wins go from 55% to 79.8%." in words
    assert "Above +3" in words and "Critical success: 1 roll in 20" in words
    assert odds_of(bundled("nkr-d8").ruleset)[-1][-1].chance == Fraction(0)
    assert "Critical success cannot happen at −1 or less." in advice(bundled("nkr-d8"))


def test_advice_finds_what_cannot_work():
    design = bundled("nkr-d4d8")
    edit(design, "Add a reading", name="luck", die="the lowest kept", when="always")
    edit(design, "Add a row", label="blessed", range="5-8")
    edit(design, "Add a track", name="Doom")
    edit(design, "Critical success", grade="failure")
    words = advice(design)
    assert "luck can never be blessed" in words and "No roll changes Doom" in words
    assert "a +1 can hurt" in words
