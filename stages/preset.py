"""Writes a preset's settings into params.yaml."""

from pathlib import Path

from commitwright.errors import CommitwrightError
from flows.project import editing, params
from flows.project.run import command


def main(name: str = "") -> None:
    presets = {path.stem: path for path in sorted(Path("presets").glob("*.yaml"))}
    if name not in presets:
        raise CommitwrightError(f"name a preset: make preset NAME={'|'.join(presets)}")
    editing.update(params.read(presets[name]))
    print(f"params.yaml now holds the settings of {presets[name]}; `git diff params.yaml` shows them")


if __name__ == "__main__":
    command(main)
