"""The ways into the workshop."""

from nkr_tui.common.refusal import Refusal
from nkr_tui.game.entities import RulesetCopy
from nkr_tui.game.grammar.campaign_verbs import typed_path
from nkr_tui.game.ruleset_copies import named_ruleset
from nkr_tui.rules.loading import is_file_name
from nkr_tui.tui.base_app import BaseApp
from nkr_tui.tui.workshop.screen import WorkshopScreen
from nkr_tui.workshop.design import Design
from nkr_tui.workshop.files import open_design


def open_at_table(app: BaseApp, typed: str) -> object:
    """On a file, on one of the campaign's rulesets, or with nothing typed, on the one in play."""
    if not app.campaigns:
        raise Refusal("The workshop reads and writes files, so it opens only on the host's screen.")
    view = app.client.view
    if is_file_name(path := typed_path(typed)):
        design = open_design(path)
    else:
        named = named_ruleset(typed or view.campaign.ruleset, view)
        copy = view.state.get(RulesetCopy, named.name)
        design = Design(copy.source if copy else named.source)
    return app.push_screen(WorkshopScreen(design, app.client))
