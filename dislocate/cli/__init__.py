"""The command line: a module for each verb. Each imports what it needs only when it runs."""

import os
import sys
from pathlib import Path

import typer

from dislocate import __version__
from dislocate.cli import doctor, predict, services, setup
from dislocate.cli.failures import reported

app = typer.Typer(
    help="Predict a protein's disulfide bonds from its sequence.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (predict.predict, services.serve, services.worker, setup.setup, doctor.doctor):
    app.command()(reported(command))


@app.callback(invoke_without_command=True)
def _version(version: bool = typer.Option(False, "--version", help="Show the version.")) -> None:
    if version:
        print(f"dislocate {__version__}")
        raise typer.Exit


def main() -> None:
    # A scheduler may start the program with a standard stream closed.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    # Exports are UTF-8 with plain line ends, whatever the locale.
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(encoding="utf-8", newline="\n")
    app(prog_name="dislocate")
