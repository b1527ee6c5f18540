"""The command line. It only declares and dispatches, so that `--help` imports nothing heavy."""

import inspect
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import ppdm
from ppdm.errors import PpdmError, StillExposed

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
_PASS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}

Data = Annotated[
    Path, Argument(help="FIMI or SPMF text, CSV, ARFF, xlsx or Parquet; text may be gzipped.")
]
Output = Annotated[Path, Option("--output", "-o", help="The file to write.")]
Force = Annotated[bool, Option("--force", help="Replace an existing output.")]
Sensitive = Annotated[Path | None, Option(help="Patterns, one a line, or rows of `ppdm mine`.")]
HideItem = Annotated[
    list[str] | None,
    Option(metavar="LABEL", help="An item to make infrequent, with every pattern that has it."),
]
AssetFile = Annotated[
    str | None, Option(metavar="FILE", help="An ASSET of weights and constraints.")
]
_SHARED: dict[str, Any] = {
    "support": Annotated[
        str | None, Option(metavar="SHARE", help="Minimum support, such as 0.05 or 5%.")
    ],
    "count": Annotated[int | None, Option(help="Minimum number of rows, in place of --support.")],
    "confidence": Annotated[
        str | None, Option(metavar="SHARE", help="Minimum confidence, for rules.")
    ],
    "budget": Annotated[int | None, Option(help="The most patterns to mine [10,000,000].")],
    "format": Annotated[str | None, Option(help="fimi, baskets, long, onehot or table.")],
    "id": Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN", help="A long table's basket key, or a column not to mine. Repeatable."
        ),
    ],
    "item": Annotated[str | None, Option(metavar="COLUMN", help="A long table's item column.")],
    "sep": Annotated[str | None, Option(help="The separator: one character, or 'tab'.")],
    "encoding": Annotated[str | None, Option(help="Such as cp1252 or utf-16 [utf-8].")],
    "header": Annotated[bool | None, Option(help="Whether the first line names the columns.")],
    "skip": Annotated[int | None, Option(help="The number of title lines.")],
    "sheet": Annotated[str | None, Option(help="The worksheet to read.")],
    "bins": Annotated[
        list[str] | None,
        Option(metavar="COLUMN=N|EDGES", help="Bin a numeric column: peak=3 or peak=0.5,1.5."),
    ],
    "case": Annotated[str | None, Option(help="fold or keep labels that differ only in case.")],
    "unknowns": Annotated[
        bool | None, Option("--unknowns", help="Read blank cells as unknown, not absent.")
    ],
    "keep_empty": Annotated[
        bool | None, Option("--keep-empty", help="Count blank lines as empty baskets.")
    ],
}


def file_command(command: Callable[..., None]) -> Callable[..., None]:
    """Register a command that takes thresholds and reading options as `**shared`."""
    *own, _ = inspect.signature(command).parameters.values()
    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in _SHARED.items()
    ]
    vars(command)["__signature__"] = inspect.Signature([*own, *shared])
    command.__annotations__ |= _SHARED
    return app.command()(command)


def _files() -> Any:
    # Python cannot interrupt a kernel, so Ctrl-C ends the process outright.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    from ppdm import commands

    return commands


def _print_version(asked: bool) -> None:
    if asked:
        print(f"ppdm {ppdm.__version__}")
        raise typer.Exit


@app.callback()
def root(
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Association rule hiding: sanitize and audit files, and run experiments."""


@file_command
def mine(
    data: Data,
    output: Annotated[Path | None, Option("--output", "-o", help="The CSV to write.")] = None,
    force: Force = False,
    **shared: Any,
) -> None:
    """List a file's frequent itemsets or, given --confidence, its rules."""
    _files().mine(data, output, force, shared)


@file_command
def hide(
    data: Data,
    output: Output,
    sensitive: Sensitive = None,
    hide_item: HideItem = None,
    algorithm: Annotated[
        str, Option(help="A name from `ppdm algorithms`, or module:function.")
    ] = "least_loss",
    allow_additions: Annotated[
        bool, Option("--allow-additions", help="Let least_loss add items too.")
    ] = False,
    seed: int = 0,
    support_margin: Annotated[str, Option(help="Subtracted from the support or count.")] = "0",
    confidence_margin: Annotated[str, Option(help="Subtracted from the confidence.")] = "0",
    keep: Annotated[Path | None, Option(help="Patterns that must survive.")] = None,
    asset: AssetFile = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="PARAMETER=VALUE", help="A parameter of the algorithm."),
    ] = None,
    edits: Annotated[
        Path | None, Option(help="Also write the edit log, which undoes the hiding.")
    ] = None,
    allow_exposed: Annotated[
        bool, Option("--allow-exposed", help="Write even if patterns stay minable.")
    ] = False,
    force: Force = False,
    **shared: Any,
) -> None:
    """Write a copy of a file from which the sensitive patterns cannot be mined."""
    _files().hide(**locals())


@file_command
def audit(
    original: Data,
    released: Annotated[Path, Argument(help="Any tool's sanitized copy.")],
    sensitive: Sensitive = None,
    hide_item: HideItem = None,
    asset: AssetFile = None,
    report: Annotated[Path | None, Option(help="Write an HTML page with plots.")] = None,
    json: Annotated[
        str | None, Option(metavar="[FILE]", help="Print the figures as JSON, or write them.")
    ] = None,
    force: Force = False,
    **shared: Any,
) -> None:
    """Judge a sanitized file. The exit status is 1 if a pattern is exposed."""
    raise typer.Exit(_files().audit(**locals()))


@app.command()
def algorithms() -> None:
    """List the algorithms."""
    from ppdm.terminal import show

    show(ppdm.algorithms().reset_index().drop(columns=["reconstruction", "summary"]))


@app.command()
def reproduce(
    studies: Annotated[
        list[str] | None, Argument(help="By default, those of the five papers.")
    ] = None,
    output: Annotated[Path | None, Option(help="By default, a new folder in results/runs.")] = None,
) -> None:
    """Run the papers' studies, and print each published claim beside what was measured."""
    from ppdm.workbench.studies import reproduce

    raise typer.Exit(int(not reproduce(studies or [], output)))


@app.command(context_settings=_PASS_ON, add_help_option=False)
def run(context: typer.Context) -> None:
    """Compose a config with Hydra and run its notebook."""
    from ppdm.workbench.studies import run

    run(context.args)


@app.command(context_settings=_PASS_ON)
def lab(
    context: typer.Context,
    folder: Annotated[Path | None, Option(help="Where to copy the notebooks [ppdm-lab].")] = None,
) -> None:
    """Open the notebooks in JupyterLab, to which other options are passed on."""
    from ppdm.workbench.notebooks import lab

    lab(folder, context.args)


def main() -> None:
    arguments = sys.argv[1:]
    if "--json" in arguments and [*arguments, "--"][arguments.index("--json") + 1].startswith("--"):
        arguments.insert(arguments.index("--json") + 1, "-")  # typer has no optional values
    try:
        app(arguments, prog_name="ppdm")
    except (PpdmError, OSError, MemoryError) as error:
        print(f"Error: {str(error) or 'There is not enough memory.'}", file=sys.stderr)
        sys.exit(1 if isinstance(error, StillExposed) else 2)
