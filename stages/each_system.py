"""Runs `stages.generate` for each system of the corpus whose messages are not up to date.

DVC cannot make a stage of each entry in a corpus's own list. So it keeps the folder `predictions` between runs, and
generated.json records what each system's messages were made from.
"""

import shutil
from contextlib import suppress

from commitwright.store import fingerprint
from flows.project.run import Run, digest_of, read_json, stage, write_json
from stages import generate
from stages.timings import move_out_message_seconds


def main(run: Run) -> None:
    folder, record, systems = run.output("predictions"), run.data("generated.json"), run.corpus.systems
    recorded = {}
    with suppress(FileNotFoundError):
        recorded = read_json(record)
    current = {name: recorded[name] for name in systems if recorded.get(name) == _state(run, name)}
    if current == recorded and len(current) == len(systems):  # only `--force` starts a stage that has nothing to do
        current = {}
    write_json(record, current)
    for outdated in (path for path in folder.iterdir() if path.name not in current):
        shutil.rmtree(outdated) if outdated.is_dir() else outdated.unlink()
    if current:
        print(f"unchanged: {', '.join(current)}")
    for name in (name for name in systems if name not in current):
        print(f"writing with {name}", flush=True)
        generate.main(run, name)
        move_out_message_seconds(run, name)
        current[name] = _state(run, name)
        write_json(record, dict(sorted(current.items())))


def _state(run: Run, name: str) -> str:
    """It covers the messages too, so that those of a killed run or of an edit by hand are not kept."""
    files = "plan/code/each_system.json", f"plan/systems/{name}.json", f"inputs/{name}.parquet", f"predictions/{name}"
    return fingerprint([digest_of(run.data(file)) for file in files])


if __name__ == "__main__":
    stage(main)
