"""`nkr rules`."""

import click

from nkr_tui.cli.options import ruleset_argument
from nkr_tui.common.refusal import Refusal

WIDTH = 80


@click.command("rules")
@ruleset_argument
@click.option("--toml", is_flag=True, help="Print the ruleset's file, to start your own from.")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Write a page of rules and a blank character sheet to a new .html or .md file.",
)
def rules_command(ruleset: str | None, toml: bool, output: str | None) -> None:
    """List the rulesets, or show one with its odds from net -5 to +5."""
    from nkr_tui.journal.rulebook import summary_words
    from nkr_tui.rules.loading import DEFAULT_RULESET, bundled_sources, load_source, parse_ruleset

    if output is not None:
        from nkr_tui.common.new_files import write_new_file
        from nkr_tui.workshop.printing import printed

        if toml or not ruleset:
            raise Refusal("-o takes a ruleset and no --toml, as in nkr rules nkr-d6 -o sheet.html.")
        text = printed(parse_ruleset(load_source(ruleset)[1]), output)
        click.echo(f"Wrote {write_new_file(output, [text])}", err=True)
    elif toml:
        click.echo(load_source(ruleset or DEFAULT_RULESET)[1], nl=False)
    elif ruleset is None:
        width = max(map(len, bundled_sources())) + 1
        for name, source in bundled_sources().items():
            click.echo(f"{name:<{width}} {summary_words(parse_ruleset(source))}")
    else:
        from nkr_tui.journal.rules_text import describe
        from nkr_tui.journal.rules_text.sections import plain_lines

        rules = parse_ruleset(load_source(ruleset)[1])
        click.echo(f"{rules.name}. {summary_words(rules)}".strip())
        for section in describe(rules, reach=None):
            click.echo("\n" + "\n".join(plain_lines([section], WIDTH)))
