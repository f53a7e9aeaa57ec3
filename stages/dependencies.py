"""Which source files a stage runs, found by following its imports.

`resolve` writes their hashes into the plan, and each stage depends on its own file there. So an edit reruns exactly the
stages that import the edited file, and dvc.yaml lists no code.
"""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_PROJECT = Path(__file__).parent.parent
_ROOTS = {"commitwright": _PROJECT / "src", "flows": _PROJECT, "stages": _PROJECT}


def stage_modules() -> list[str]:
    return sorted(path.stem for path in Path(__file__).parent.glob("[!_]*.py"))


def code_hashes(*modules: str) -> dict[str, str]:
    """For the modules, all of ours that they import anywhere, and the data files that those read."""
    seen: set[str] = set()
    pending = list(modules)
    while pending:
        if (module := pending.pop()) not in seen and _source(module):
            seen.add(module)
            pending += [module.rpartition(".")[0], *_imports(module)]
    paths = sorted({path for module in seen for path in _files(module)})
    return {path.relative_to(_PROJECT).as_posix(): _hash(path) for path in paths}


@cache
def _source(module: str) -> Path | None:
    """None for another project's module, and for a name that is no module."""
    # Without the test of case, a class `Run` would pass as run.py on macOS.
    if (root := _ROOTS.get(module.partition(".")[0])) is None or not module.islower():
        return None
    place = root.joinpath(*module.split("."))
    return next((path for path in (place / "__init__.py", place.with_suffix(".py")) if path.is_file()), None)


@cache
def _text(path: Path | None) -> str:
    return path.read_text(encoding="utf-8") if path else ""


@cache
def _imports(module: str) -> list[str]:
    return list(_imported(ast.parse(_text(_source(module)), str(_source(module)))))


def _imported(node: ast.AST) -> Iterator[str]:
    """Imports within functions count. Those that only a type checker makes do not."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names))
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from () if isinstance(child, ast.expr) else _imported(child)


@cache
def _files(module: str) -> list[Path]:
    """A module is taken to read each data file or folder beside it whose name stands in its source, in quotes."""
    path = _source(module)
    assert path
    named = [other for other in path.parent.iterdir() if f'"{other.name}"' in _text(path) and other.suffix != ".py"]
    data = [other for other in named if not (other / "__init__.py").exists()]
    return [path, *(file for other in data for file in (other, *other.rglob("*")) if file.is_file())]


@cache
def _hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]
