"""Run a notebook with papermill, and say briefly what went wrong."""

import logging
import os
import shutil
import signal
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from pprint import pformat
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

lazy import nbformat
lazy import papermill
lazy from jupyter_client import AsyncKernelManager
lazy from jupyter_client.kernelspec import KernelSpecManager
lazy from papermill import engines

from ppdm.disk.outputs import atomic
from ppdm.disk.places import cache_folder
from ppdm.errors import PpdmError
from ppdm.hiding.scratch import ProgramFailed, how_it_ended
from ppdm.progress import UNATTENDED

_LONGEST_SOCKET_FOLDER = 70  # bytes
_REFUSALS = {kind.__name__: kind for kind in PpdmError.__subclasses__()} | {"PpdmError": PpdmError}
del _REFUSALS[ProgramFailed.__name__]  # a crash leaves its notebook to be read


class NotebookFailed(PpdmError):
    """A cell raised an error that is none of ours, or its kernel died."""


@dataclass
class _Kernel:
    """The process and the notebook of a run. papermill hands over neither if the kernel dies."""

    sockets: Path
    process: Any = None
    notebook: Any = None

    def manager(self) -> type:
        kernel = self

        class Manager(AsyncKernelManager):
            def __init__(self, **settings: Any) -> None:
                super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **settings)
                if sys.platform != "win32":  # no port is opened
                    self.transport, self.ip = "ipc", str(kernel.sockets / "kernel")
                self.connection_file = str(kernel.sockets / "kernel.json")

            async def start_kernel(self, **settings: Any) -> None:  # type: ignore[override]
                await super().start_kernel(**settings, env=os.environ | {UNATTENDED: "1"})
                kernel.process = vars(self.provisioner)["process"]

        return Manager

    def engine(self) -> str:
        kernel = self

        class Engine(engines.NBClientEngine):
            @classmethod
            def execute_managed_notebook(cls, run: Any, kernel_name: str, **settings: Any) -> Any:
                kernel.notebook = run.nb
                return super().execute_managed_notebook(run, kernel_name, **settings)

        engines.papermill_engines.register("ppdm", Engine)
        return "ppdm"


def execute(source: Path, target: Path, parameters: dict[str, Any]) -> None:
    """In a kernel of this very interpreter. Its stderr, which shows progress, is passed on."""
    # jsonschema would spend over a second building this optional parser, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    logging.getLogger("papermill").setLevel(logging.CRITICAL)  # we say what went wrong
    os.environ.setdefault("IPYTHONDIR", str(cache_folder() / "ipython"))  # or it makes ~/.ipython
    with TemporaryDirectory(dir=_short_folder()) as sockets, ThreadPoolExecutor(1) as thread:
        kernel = _Kernel(Path(sockets))
        # In the main thread, papermill would take Ctrl-C for the end of one cell.
        running = thread.submit(
            papermill.execute_notebook,
            source.as_posix().replace("{", "{{").replace("}", "}}"),  # paths are templates
            target.as_posix().replace("{", "{{").replace("}", "}}"),
            parameters,
            kernel_name="python3",
            engine_name=kernel.engine(),
            kernel_manager_class=kernel.manager(),
            shutdown_kernel="immediate",
            extra_arguments=["--HistoryManager.enabled=False", f"--ipython-dir={sockets}"],
            progress_bar=False,
            request_save_on_cell_execute=False,
            autosave_cell_every=0,
            stderr_file=sys.stderr,
        )
        try:
            _refuse_early_exit(running.result(), target)
        except papermill.PapermillExecutionError as error:
            if refusal := _REFUSALS.get(error.ename):
                raise refusal(error.evalue) from None
            place = f"{error.ename} in cell {error.exec_count} of {target}"
            raise NotebookFailed(f"{error.evalue}\n({place})") from None
        except RuntimeError:  # all that nbclient raises for a kernel that died or never answered
            if not kernel.process:
                raise
            nbformat.write(kernel.notebook, target)
            notice = _death_notice(kernel.notebook, kernel.process.poll(), target)
            raise NotebookFailed(notice) from None
        except KeyboardInterrupt:
            if kernel.process:
                kernel.process.kill()
            shutil.rmtree(sockets, ignore_errors=True)
            os._exit(130)  # papermill's thread would take seconds to miss its kernel


def set_parameters(path: Path, parameters: dict[str, Any]) -> None:
    """Rewrite the cell in which papermill gave an executed notebook its parameters."""
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if "injected-parameters" in cell.metadata.get("tags", ()):
            lines = (
                f"{name} = {pformat(value, sort_dicts=False)}" for name, value in parameters.items()
            )
            cell.source = "\n".join(lines)
    with atomic(path, private=not path.stat().st_mode & stat.S_IROTH) as scratch:
        nbformat.write(notebook, scratch)


def _short_folder() -> str:
    """A folder for sockets, whose paths may have about 100 bytes at most."""
    usual = gettempdir()
    for folder in (usual, os.environ.get("XDG_RUNTIME_DIR", ""), "/tmp", "/var/tmp"):
        if len(os.fsencode(folder)) <= _LONGEST_SOCKET_FOLDER and os.access(folder, os.W_OK):
            return folder
    if sys.platform == "win32":  # it uses ports
        return usual
    raise PpdmError(
        f"Set TMPDIR to a folder with a path of at most {_LONGEST_SOCKET_FOLDER} characters."
    )


def _refuse_early_exit(notebook: Any, target: Path) -> None:
    """papermill takes `sys.exit(0)` for success, though the cells after it never ran."""
    for cell in notebook.cells:
        if any(output.get("ename") == "SystemExit" for output in cell.get("outputs", ())):
            raise NotebookFailed(f"sys.exit() ended cell {cell.execution_count} of {target}.")


def _death_notice(notebook: Any, status: int | None, target: Path) -> str:
    how = how_it_ended(status) if status is not None else "stopped answering"
    if status is not None and status < 0 and status == -signal.SIGKILL:
        how += ", as happens when memory runs out"
    begun = [cell for cell in notebook.cells if cell.metadata.papermill.start_time]
    if not begun:
        return f"The notebook's kernel did not start: it {how}."
    lines = "".join(f"\n    {line}" for line in begun[-1].source.splitlines()[:6])
    return f"The notebook's kernel {how}, in this cell:{lines}\nWhat was finished is in {target}."
