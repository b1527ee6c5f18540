"""Open the notebooks in JupyterLab, from a copy that the user may change."""

import os
import shutil
from pathlib import Path

lazy from jupyterlab.labapp import main as start_jupyterlab

from ppdm.disk.places import ROOT
from ppdm.workbench.config import workspace

_COPIED = ("conf/*.yaml", "conf/*/*.yaml", "experiments/*.yaml", "notebooks/*/*.ipynb")


def copy_workspace(folder: Path) -> int:
    """Copy the notebooks and configs that are not there yet; returns how many."""
    n_copied = 0
    for source in (path for pattern in _COPIED for path in ROOT.glob(pattern)):
        target = folder / source.relative_to(ROOT)
        if not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
            n_copied += 1
    return n_copied


def open_lab(folder: Path | None, arguments: list[str]) -> None:
    # A checkout is a workspace too, but Jupyter's autosave must not rewrite what ships.
    folder = folder or (Path("ppdm-lab") if workspace() == ROOT else workspace())
    if n_copied := copy_workspace(folder):
        print(f"Copied {n_copied} notebooks and configs to {folder}.", flush=True)
    start_page = "--LabApp.default_url=/lab/tree/notebooks/teaching"
    start_jupyterlab([f"--ServerApp.root_dir={folder}", start_page, *arguments])
