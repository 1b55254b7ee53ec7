"""The `nkr` command. Each subcommand's module is imported only when it is used."""

import os
import sys
from importlib import import_module
from pathlib import Path

import click

from nkr_tui.cli.options import saves_option
from nkr_tui.cli.streams import disconnect, is_closed_pipe, prepare_streams
from nkr_tui.common.refusal import Refusal
from nkr_tui.common.tuning import tune

# Where each subcommand lives, as the function NAME_command.
MODULES = {
    "demo": "demo",
    "new": "campaigns",
    "list": "campaigns",
    "play": "playing",
    "serve": "serving",
    "invite": "serving",
    "review": "reviewing",
    "log": "reviewing",
    "stats": "reviewing",
    "import": "importing",
    "export": "exporting",
    "backup": "campaigns",
    "restore": "campaigns",
    "rename": "campaigns",
    "delete": "campaigns",
    "doctor": "doctor",
    "roll": "rolling",
    "odds": "rolling",
    "rules": "rulesets",
    "workshop": "workshop",
}


class Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULES:
            return None
        module = import_module(f"nkr_tui.cli.{MODULES[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in MODULES and not ctx.resilient_parsing:
            from nkr_tui.common.text import did_you_mean, quoted

            hint = did_you_mean(args[0], MODULES) or " nkr --help lists them."
            raise Refusal(f"There is no command {quoted(args[0])}.{hint}")
        return super().resolve_command(ctx, args)


@click.group(
    cls=Subcommands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="nkr", message="%(prog)s %(version)s")
@saves_option
@click.pass_context
def nkr(context: click.Context, saves: Path | None) -> None:
    """Run tabletop role-playing sessions in the terminal.

    With no command, pick a campaign, make one, or try the demo.
    """
    if context.invoked_subcommand is None:
        from nkr_tui.cli.playing import run_app

        run_app(saves)


def main() -> None:
    tune()
    prepare_streams()
    if "_NKR_COMPLETE" in os.environ:
        from nkr_tui.cli.completion import register_shells

        register_shells()
    try:
        _run()
    except OSError:  # there is nowhere left to say anything
        disconnect(1, 2)
        sys.exit(1)


def _run() -> None:
    try:
        sys.exit(nkr.main(prog_name="nkr", standalone_mode=False))
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        sys.exit(130)
    except Refusal as refusal:
        _fail(str(refusal))
    except OSError as error:
        if is_closed_pipe(error):
            raise
        _fail(
            f"{os.fsdecode(error.filename)}: {error.strerror}." if error.filename else f"{error}."
        )


def _fail(message: str, status: int = 1) -> None:
    from nkr_tui.common.text import printable

    click.echo(f"nkr: {' '.join(printable(message).split())}", err=True)
    sys.exit(status)
