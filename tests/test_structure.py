import ast
import inspect
import re
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest
from conftest import ROOT

import ppdm
from ppdm.workbench import lab
from ppdm.workbench.lab import copy_workspace

LAYERS = [
    "errors",
    "progress",
    "disk",
    "kernels",
    "core",
    "mining",
    "formats",
    "quality",
    "sources",
    "evaluation",
    "hiding",
    "privacy",
    "display",
    "workbench",
    "__init__",
    "cli",
]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text("utf-8")
    )
    for path in (ROOT / "ppdm").rglob("*.py")
}


def layer_of(module):
    return LAYERS.index([*module.split("."), "__init__"][1])


def is_handed_over(name, tree):
    """Whether a name is used only in one-line reprs."""
    reprs = (
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef) and re.fullmatch(r"_repr_\w+_|to_html", node.name)
    )
    last_lines = [
        node.body[-1] for node in reprs if len(node.body) == 1 + bool(ast.get_docstring(node))
    ]

    def n_uses(root):
        return sum(isinstance(node, ast.Name) and node.id == name for node in ast.walk(root))

    return sum(map(n_uses, last_lines)) == n_uses(tree) > 0


def imports_of(tree):
    """Plain and lazy ones, at any depth; but not a repr's lazy hand-over to display/."""
    found = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            for alias in node.names:
                if not (
                    node.is_lazy
                    and node.module == "ppdm.display"
                    and is_handed_over(alias.name, tree)
                ):
                    found.add(
                        name if (name := f"{node.module}.{alias.name}") in MODULES else node.module
                    )
    return found & MODULES.keys()


def test_every_kind_of_import_is_seen():
    text = "import ppdm.cli\nlazy from ppdm.display import reprs\ndef f():\n  from ppdm import hiding\n  return reprs"
    assert imports_of(ast.parse(text)) == {"ppdm.cli", "ppdm.display.reprs", "ppdm.hiding"}


def test_imports_run_one_way_and_in_no_cycle():
    graph = {module: imports_of(tree) for module, tree in MODULES.items()}
    upward = [
        (module, used)
        for module in graph
        for used in graph[module]
        if layer_of(used) > layer_of(module)
    ]
    assert upward == []
    TopologicalSorter(graph).prepare()


def test_only_display_draws():
    for module, tree in MODULES.items():
        if not module.startswith("ppdm.display"):
            assert not re.search(
                r"(import|from) (matplotlib|seaborn|jinja2)|\.to_html\(\w", ast.unparse(tree)
            ), module


@pytest.mark.parametrize("name", ppdm.__all__)
def test_a_public_name_documents_its_parameters_and_has_an_example(name):
    member = getattr(ppdm, name)
    for each in (
        [getattr(member, name) for name in member.__all__] if inspect.ismodule(member) else [member]
    ):
        text = inspect.getdoc(each)
        assert "Examples\n--------\n" in text and ">>> " in text
        if inspect.isclass(each) and (
            issubclass(each, Exception) or each in (ppdm.Problem, ppdm.Release)
        ):
            continue
        signature = inspect.signature(each)
        documented = re.findall(
            r"\w+", " ".join(re.findall(r"(?m)^(\S.*?) : ", text.partition("Attributes\n")[0]))
        )
        assert documented == list(signature.parameters), each
        assert (
            inspect.isclass(each)
            or signature.return_annotation is None
            or "Returns\n-------\n" in text
        )


def test_hiding_loads_no_workbench_library():
    script = "import ppdm, sys; ppdm.hide; print({'hydra', 'papermill', 'seaborn', 'mlxtend', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_the_lab_serves_a_copy_even_in_the_checkout(tmp_path, monkeypatch):
    served = []
    monkeypatch.setattr(lab, "start_jupyterlab", lambda options: served.append(options[0]))
    monkeypatch.setattr(lab, "copy_workspace", lambda folder: 0)
    copy_workspace(tmp_path)
    for folder in ROOT, ROOT / "notebooks", tmp_path / "notebooks":
        monkeypatch.chdir(folder)
        lab.open_lab(None, [])
    assert served == [f"--ServerApp.root_dir={x}" for x in ("ppdm-lab", "ppdm-lab", tmp_path)]


def test_the_lab_copy_overwrites_nothing(tmp_path):
    assert copy_workspace(tmp_path) > 50
    (tmp_path / "conf" / "config.yaml").write_text("mine")
    assert copy_workspace(tmp_path) == 0
    assert (tmp_path / "conf" / "config.yaml").read_text() == "mine"
