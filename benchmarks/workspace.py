"""A throwaway project with this one's code, empty caches and a Prefect server, in which stages run one by one."""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.timing import Taken, measure
from flows.ports import free_port
from flows.project import params
from flows.serve import prefect_server


@dataclass(frozen=True)
class Workspace:
    folder: Path
    env: dict[str, str]

    def select(self, name: str, corpus: Mapping[str, Any], **sections: Mapping[str, Any]) -> None:
        settings = params.read(params.PATH) | {"selected": [name], "corpora": {name: corpus}, "ablations": {}}
        settings |= {key: settings[key] | dict(values) for key, values in sections.items()}
        (self.folder / "params.yaml").write_text(json.dumps(settings))
        self.env["COMMITWRIGHT_CACHE"] = str(self.folder / "cache" / name)

    def run(self, stage: str, *arguments: str) -> Taken:
        return measure(["stages/python", f"stages.{stage}", *arguments], self.folder, self.env)


@contextmanager
def workspace(**env: str) -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("src", "stages", "flows", "prefect.toml", ".venv"):
            Path(scratch, name).symlink_to(Path(name).absolute())
        os.environ["PREFECT_HOME"] = str(Path(scratch, "prefect"))
        with prefect_server(free_port()):
            yield Workspace(Path(scratch), {**os.environ, **env})


def made_up_chronicle(path: Path, commits: int) -> dict[str, str]:
    """A source of distinct one-file commits, with diffs of about 500 characters."""
    with path.open("w") as file:
        for n in range(commits):
            diff = f"@@ -1,8 +1,8 @@\n-limit = {n}\n+limit = {n + 1}\n" + f" total = add(total, part_{n % 97})\n" * 15
            name = f"src/m{n % 999}.py"
            mods = [{"change_type": "MODIFY", "old_path": name, "new_path": name, "diff": diff}]
            row = {"date": f"{2000 + n % 23}-01-{1 + n % 28:02}", "hash": f"{n:040x}", "repo": f"owner/r{n % 1000}"}
            message = f"{('fix', 'feat', 'docs')[n % 3]}: raise the limit to {n + 1}"
            print(json.dumps(row | {"message": message, "mods": mods}), file=file)
    return {"chronicle": str(path)}
