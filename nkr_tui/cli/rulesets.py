"""`nkr rules`."""

import textwrap

import click

from nkr_tui.cli.options import ruleset_argument


@click.command("rules")
@ruleset_argument
@click.option("--toml", is_flag=True, help="Print the ruleset's file, to start your own from.")
def rules_command(ruleset: str | None, toml: bool) -> None:
    """List the rulesets, or show one with its odds from net -5 to +5."""
    from nkr_tui.journal.rulebook import odds_table, summary_words
    from nkr_tui.rules.loading import DEFAULT_RULESET, bundled_sources, load_source, parse_ruleset

    if toml:
        click.echo(load_source(ruleset or DEFAULT_RULESET)[1], nl=False)
    elif ruleset is None:
        for name, source in bundled_sources().items():
            click.echo(f"{name:<11} {summary_words(parse_ruleset(source))}")
    else:
        rules = parse_ruleset(load_source(ruleset)[1])
        paragraphs = (f"{rules.name}. {summary_words(rules)}", *rules.explained())
        click.echo("\n\n".join(textwrap.fill(paragraph, 80) for paragraph in paragraphs))
        click.echo("\n" + "\n".join(odds_table(rules)))
