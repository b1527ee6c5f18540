"""Build the wheel, and use it from an empty folder with the checkout out of reach.

It borrows this environment's dependencies, which spares CI a second install.
"""

import os
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent

with TemporaryDirectory() as folder:
    scratch = Path(folder).resolve()
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--outdir", scratch, ROOT],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    [wheel] = scratch.glob("*.whl")
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"ppdm"}, tops

    site, work = scratch / "site", scratch / "work"
    subprocess.run(
        [
            sys.executable,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--disable-pip-version-check",
            "--no-deps",
            "--target",
            site,
            wheel,
        ],
        check=True,
    )
    work.mkdir()
    (work / "shop.csv").write_text("a,b\na,b,c\na,b\nc\n")
    environment = os.environ | {"PYTHONPATH": str(site), "PPDM_CACHE": str(scratch / "cache")}

    def run(*arguments: str) -> str:
        return subprocess.check_output(
            [sys.executable, *arguments], cwd=work, env=environment, text=True
        )

    assert run("-c", "from ppdm.paths import ROOT; print(ROOT)").strip() == str(site / "ppdm")
    program = str(next(site.glob("*/ppdm")))
    assert "Hidden" in run(
        program, "hide", "shop.csv", "--hide-item", "b", "--count", "2", "-o", "out.csv"
    )
    assert "1 ok" in run(program, "run", "algorithm=wbsd")
    assert run(program, "lab", "--version").startswith("Copied")
    assert {path.name for path in work.iterdir()} == {"shop.csv", "out.csv", "results", "ppdm-lab"}
    print(f"{wheel.name} works outside the checkout.")
