"""The JupyterLite edition: the same notebook files, run by Python inside the student's browser."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import jupytext
import nbformat

from treenet.errors import require

from handout import for_students
from sources import ROOT

FOLDER, MARK, WORKSHOP = "live", "treenet.html", "workshop/workshop.ipynb"
GIVEN = [  # what students get is listed, so that no solution or marking scheme goes by accident
    *("notebooks/[0-9]*.ipynb", "notebooks/homework/*.ipynb", "notebooks/*.md"),
    *("docs/*.md", "docs/images/*.png"),
]
HEART = ["tree.py", "rules.py", "compiler.py", "backprop.py"]
PYODIDE = "https://cdn.jsdelivr.net/pyodide/v0.27.7/full/pyodide.js"
PRELOADED = ["numpy", "matplotlib"]
KERNEL_NEEDS = ["micropip", "ssl", "sqlite3", "jedi", "ipython"]
EXTENSIONS = ["@jupyterlite/pyodide-kernel-extension", "@jupyter-widgets/jupyterlab-manager"]
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {
        "autosaveInterval": 5,
        "defaultViewers": {"markdown": "Markdown Preview"},
    },
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
    "@jupyterlab/mainmenu-extension:plugin": {  # JupyterLite's File menu has no Download
        "menus": [{"id": "jp-mainmenu-file", "items": [{"command": "docmanager:download"}]}]
    },
}


def address(file: str) -> str:
    """From a page of the site to a file in JupyterLite."""
    return f"{FOLDER}/lab/index.html?path={file}"


def build(folder: Path, pyodide: Path | None, *, stamp: str) -> None:
    """Build the edition elsewhere, and only then put it in the place of `folder`."""
    runtime = runtime_files(pyodide) if pyodide else []
    print("Building the browser edition. This takes about half a minute.", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        lite, made = Path(scratch, "lite"), Path(scratch, "made")
        _copy(runtime, lite / "static" / "pyodide")
        copy_contents(lite / "files")
        _configure(lite, _wheels(Path(scratch, "source"), lite / "pypi"), bundled=bool(pyodide))
        _run("jupyterlite_core", "build", "--output-dir", made, cwd=lite)
        (made / MARK).write_text(stamp)
        if folder.exists():
            shutil.rmtree(folder)
        shutil.copytree(made, folder)


def runtime_files(pyodide: Path) -> list[Path]:
    """The part of a Pyodide distribution that the lessons need. The whole is many times larger."""
    lock = pyodide / "pyodide-lock.json"
    require(lock.is_file(), f"{pyodide} is not an unpacked Pyodide: it has no {lock.name}")
    listing = json.loads(lock.read_text(encoding="utf-8"))
    found = listing["info"].get("version", "another version")
    require(found.startswith("0.27."), f"the kernel needs Pyodide 0.27, and {pyodide} has {found}")
    names = PRELOADED + KERNEL_NEEDS
    for name in names:  # the list grows as we go
        needs = [need.lower().replace("_", "-") for need in listing["packages"][name]["depends"]]
        names += [need for need in needs if need not in names]
    core = ["pyodide.js", "pyodide.asm.js", "pyodide.asm.wasm", "python_stdlib.zip", lock.name]
    files = core + [listing["packages"][name]["file_name"] for name in names]
    absent = [file for file in files if not (pyodide / file).is_file()]
    require(not absent, f"{pyodide} lacks {', '.join(absent)}: use Pyodide's full distribution")
    return [pyodide / file for file in files]


def copy_contents(files: Path) -> None:
    """The notebooks lie at the top. There is no folder above it, so `../docs` leads to `docs`."""
    for name, content in for_students(GIVEN).items():
        if name.startswith("docs/") and name.endswith(".md"):
            content = content.replace(b"](../notebooks/", b"](../")
        path = files / name.removeprefix("notebooks/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    _copy([ROOT / "treenet" / name for name in HEART], (files / WORKSHOP).parent)
    workshop = jupytext.read(Path(__file__).with_name("website_workshop.md"))
    kernel = {"display_name": "Python (Pyodide)", "language": "python", "name": "python"}
    workshop.metadata = {"kernelspec": kernel}
    nbformat.write(workshop, files / WORKSHOP)


def _wheels(source: Path, wheels: Path) -> list[Path]:
    """The packages that Pyodide lacks. treenet's is built from a copy, to leave no litter."""
    _copy([ROOT / name for name in ("pyproject.toml", "README.md", "LICENSE")], source)
    shutil.copytree(ROOT / "treenet", source / "treenet")
    widgets = [f"{name}=={version(name)}" for name in ("ipywidgets", "comm")]
    _run("pip", "wheel", "--no-deps", "--wheel-dir", wheels, source, *widgets, cwd=source)
    return sorted(wheels.glob("*.whl"))


def _configure(lite: Path, wheels: list[Path], *, bundled: bool) -> None:
    """The kernel loads every package as it starts, so that no notebook has to install any."""
    # The addresses start from the kernel's script, in extensions/@jupyterlite/NAME/static/.
    packages = PRELOADED + [f"../../../../pypi/{wheel.name}" for wheel in wheels]
    kernel = {"loadPyodideOptions": {"packages": packages}, "disablePyPIFallback": bundled}
    if not bundled:
        kernel["pyodideUrl"] = PYODIDE
    page = {
        "appName": "treenet",
        "exposeAppInBrowser": True,  # for browser_test.py
        "litePluginSettings": {f"{EXTENSIONS[0]}:kernel": kernel},
    }
    installed = Path(sys.prefix, "share", "jupyter", "labextensions")
    builder = {
        "apps": ["lab"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "ignore_sys_prefix": ["federated_extensions"],
        "federated_extensions": [str(installed / name) for name in EXTENSIONS],
    }
    for name, content in {
        "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": page},
        "jupyter_lite_config.json": {"LiteBuildConfig": builder},
        "overrides.json": SETTINGS,
    }.items():
        (lite / name).write_text(json.dumps(content))


def _copy(paths: list[Path], folder: Path) -> None:
    for path in paths:
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / path.name)


def _run(module: str, *words: str | Path, cwd: Path) -> None:
    command = [sys.executable, "-m", module, *map(str, words)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    require(not done.returncode, f"{module} failed:\n{(done.stdout + done.stderr)[-3000:]}")
