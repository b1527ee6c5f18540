"""Run a notebook with papermill, or open them all in JupyterLab."""

import logging
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ppdm.errors import PpdmError
from ppdm.paths import PACKAGE, ROOT
from ppdm.workbench.config import workspace

_COPIED = ("conf", "experiments", "notebooks")


def execute(source: Path, target: Path, parameters: dict[str, Any]) -> None:
    """In a kernel of this very interpreter. Its stderr, which shows progress, is passed on."""
    import papermill
    from jupyter_client import AsyncKernelManager
    from jupyter_client.kernelspec import KernelSpecManager

    logging.getLogger("papermill").setLevel(logging.WARNING)
    with TemporaryDirectory() as sockets, ThreadPoolExecutor(1) as thread:
        started: list[Any] = []

        class Manager(AsyncKernelManager):
            def __init__(self, **settings: Any) -> None:
                super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **settings)
                if sys.platform != "win32":  # no port is opened
                    self.transport, self.ip = "ipc", str(Path(sockets, "kernel"))
                self.connection_file = str(Path(sockets, "kernel.json"))
                started.append(self)

        # In the main thread, papermill would take Ctrl-C for the end of one cell.
        running = thread.submit(
            papermill.execute_notebook,
            source.as_posix().replace("{", "{{").replace("}", "}}"),  # paths are templates
            target.as_posix().replace("{", "{{").replace("}", "}}"),
            parameters,
            kernel_name="python3",
            kernel_manager_class=Manager,
            shutdown_kernel="immediate",
            extra_arguments=["--HistoryManager.enabled=False", f"--ipython-dir={sockets}"],
            progress_bar=False,
            request_save_on_cell_execute=False,
            autosave_cell_every=0,
            stderr_file=sys.stderr,
        )
        try:
            running.result()
        except papermill.PapermillExecutionError as error:
            raise PpdmError(
                f"{error.evalue}\n({error.ename} in cell {error.exec_count} of {target})"
            ) from None
        except KeyboardInterrupt:
            for manager in started:
                if process := getattr(manager.provisioner, "process", None):
                    process.kill()
            shutil.rmtree(sockets, ignore_errors=True)
            os._exit(130)  # papermill's thread would take seconds to miss its kernel


def copy_workspace(folder: Path) -> int:
    """Copy the notebooks and configs that are not there yet; returns how many."""
    sources = [
        path
        for name in _COPIED
        for path in (ROOT / name).rglob("*")
        if path.suffix in (".yaml", ".ipynb")
    ]
    missing = [path for path in sources if not os.path.lexists(folder / path.relative_to(ROOT))]
    for path in missing:
        (folder / path.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / path.relative_to(ROOT))
    return len(missing)


def lab(folder: Path | None, arguments: list[str]) -> None:
    from jupyterlab.labapp import main

    if folder is None and workspace() != PACKAGE:
        folder = workspace()
    folder = folder or Path("ppdm-lab")
    if n_copied := copy_workspace(folder):
        print(f"Copied {n_copied} notebooks and configs to {folder}.", flush=True)
    main(
        [
            f"--ServerApp.root_dir={folder}",
            "--LabApp.default_url=/lab/tree/notebooks/teaching",
            *arguments,
        ]
    )
