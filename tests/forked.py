"""Commands and notebooks in a fork of a process that has loaded ppdm, which saves seconds a call."""

import multiprocessing
import os
import sys

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ppdm.cli import app
from ppdm.evaluation import recipient, rehearsal


def call(function, *arguments, folder):
    """The exit status."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["forked", "warm"])
    process = context.Process(target=_enter, args=(folder, dict(os.environ), function, arguments))
    process.start()
    process.join()
    return process.exitcode


def _enter(folder, environment, function, arguments):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    if "BRIEF_RECIPIENT" in environment:
        shorten_recipient(setattr)
    function(*arguments)


def shorten_recipient(assign):
    assign(rehearsal, "ROUNDS", 1)
    assign(recipient, "_N_TREES", 4)


def command(arguments, streams):
    for number, path in enumerate(streams, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), number)
    sys.argv = ["ppdm", *arguments]
    app.main()


def notebook(path, parameters):
    """Each cell in turn, with its outputs rendered in every format, as in Jupyter."""
    settings = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell.instance(config=settings, ipython_dir=os.curdir)
    shell.kernel = None  # by which progress bars know Jupyter
    formatter, errors = shell.display_formatter, []
    formatter.active_types = formatter.format_types
    shell.showtraceback = lambda *_, **__: errors.append(sys.exception())  # a repr's too
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type == "code":
            shell.run_cell(cell.source).raise_error()
            if errors:
                raise errors[0]
            if "parameters" in cell.metadata.get("tags", ()):
                shell.push(parameters)
    return shell.user_ns
