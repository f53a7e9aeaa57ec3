"""Checks the parameters, and writes down what DVC cannot see: commit ids, model revisions and which stages are needed.

It runs every time. A later stage reruns only if its own file of the plan comes out different.
"""

import hashlib
import re
from collections.abc import Iterator, Set
from contextlib import contextmanager
from pathlib import Path
from string import Template
from typing import Any

import commitwright.systems
from commitwright import disk
from commitwright.classify.what_why import labels
from commitwright.corpora import mcmd
from commitwright.corpora.spec import Source
from commitwright.errors import CommitwrightError
from commitwright.git.sources import is_url, name_of, pin
from commitwright.hub import revision_of
from commitwright.report.ablations import ablations_of
from commitwright.store import fingerprint
from commitwright.study.findings import findings_on
from commitwright.systems.model import builtin_template
from commitwright.writers import is_local, local_name
from commitwright.writers.base import Rendering
from stages.run import Run, cache_folder, mirror_folder, stage, write_json


def main(run: Run) -> None:
    systems = list(map(run.params.system, run.corpus.systems))
    examples, prefixes = {system.example for system in systems}, {system.prefix for system in systems}
    plan: dict[str, Any] = {f"systems/{name}": _system(run, name) for name in run.params.systems}
    replay = run.corpus.split.by == "replay"
    with _checking("classifier.encoder.model"):
        trains_encoder = "classifier" in prefixes and not replay
        plan["finetune"] = revision_of(run.params.classifier.encoder.model) if trains_encoder else None
    with _checking("embedding.model"):
        plan["embed"] = revision_of(run.params.embedding.model) if examples & {"pool", "partition"} else None
    plan["classify"] = bool(prefixes & {"linear", "classifier"}) and not replay
    plan["nngen"] = "nngen" in examples and not replay
    plan["history"] = replay
    tuned = [name for name in run.corpus.systems if run.params.system(name).tuned]
    plan["tune"] = _tuning(run, plan[f"systems/{tuned[0]}"]) if tuned else None
    plan["lessons"] = plan["tune"] and run.params.tuning.commits
    plan |= _ericommitter(run, examples, any(system.filters_pool for system in systems))
    with _checking("race.model"):
        trains_race = any(system.checkpoint for system in systems)
        plan["race"] = [revision_of(run.params.race.model), run.params.race.model_dump()] if trains_race else None
    plan["race_lessons"] = trains_race and run.params.race.commits
    with _checking(f"corpora.{run.name}.imported"):
        plan["imported"] = {
            name: [_digest(Path(item.file)), item.model_dump()] for name, item in run.corpus.imported.items()
        }
    plan["report"] = fingerprint(repr(ablations_of(run.name)), repr(findings_on(run.name)))
    plan["wordnet"] = _has_wordnet()
    plan["sources"] = [_source(run, number, source) for number, source in enumerate(run.corpus.sources)]
    for name, content in plan.items():
        write_json(run.data(f"plan/{name}.json"), content)


@contextmanager
def _checking(key: str) -> Iterator[None]:
    try:
        yield
    except CommitwrightError as error:
        raise CommitwrightError(f"params.yaml: {key}: {error}") from None


def _ericommitter(run: Run, examples: Set[str | None], filters: bool) -> dict[str, Any]:
    plan: dict[str, Any] = {
        "pool": run.corpus.pool.model_dump() if filters else None,
        "lexical": "lexical" in examples,
        "curate": run.corpus.curate,
        "what_why": None,
    }
    with _checking("retrieval.encoder"):
        plan["semantic"] = revision_of(run.params.retrieval.encoder) if "semantic" in examples else None
    if run.corpus.curate or (filters and run.corpus.pool.what_why):
        settings = run.params.what_why
        with _checking("what_why"):
            digests = [_digest(Path(settings.labels, name), labels.PUBLISHED_AT) for name in labels.FILES]
            plan["what_why"] = [digests, revision_of(settings.encoder), settings.epochs]
    return plan


def _digest(path: Path, published_at: str = "") -> str:
    if not path.expanduser().is_file():
        raise CommitwrightError(f"there is no file {path}" + f"; {published_at}" * bool(published_at))
    with path.expanduser().open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _has_wordnet() -> bool:
    from commitwright.evaluate import wordnet

    return wordnet.locate() is not None


def _source(run: Run, number: int, source: Source) -> dict[str, str]:
    with _checking(f"corpora.{run.name}.sources.{number}"):
        if source.git:
            if not is_url(source.git) and not Path(source.git).expanduser().is_dir():
                raise CommitwrightError(f"there is no folder {source.git}")
            commit = pin(source.git, source.rev, cache_folder() / "clones", mirror_folder())
            return {"name": name_of(source.git), "commit": commit}
        if source.mcmd:
            digests = [_digest(path, mcmd.PUBLISHED_AT) for path in mcmd.files_of(Path(source.mcmd))]
            return {"name": source.mcmd, "sha256": " ".join(digests)}

        from commitwright.corpora.chronicle import check_chronicle

        path = Path(source.chronicle or "")
        pinned = {"name": source.chronicle or "", "sha256": _digest(path)}
        check_chronicle(path.expanduser())
        return pinned


def _system(run: Run, name: str) -> dict[str, Any] | None:
    if name not in run.corpus.systems:
        return None
    system, settings = run.params.system(name), run.params.writer
    plan: dict[str, Any] = {"code": fingerprint(sorted(_code(system.module, {}).items()))}
    if system.prompt:
        with _checking(f"systems.{name}.model" if run.params.systems[name].model else "writer.model"):
            writer = run.writer(name)
            plan |= {"writer": writer.identity, "settings": settings.model_dump()}
        if system.tuned and not is_local(settings.model):
            raise CommitwrightError(f"params.yaml: writer.model: {name} needs a local model")
        wanted = "completion" if system.tuned else settings.rendering
        renderings = [form for form in writer.renderings if wanted in ("best", form)]
        if not renderings:
            raise CommitwrightError(f"params.yaml: writer.rendering: an endpoint takes no {settings.rendering} prompt")
        plan["templates"] = {form: _template(run, name, form) for form in renderings}
    return plan


def _tuning(run: Run, system: dict[str, Any]) -> dict[str, Any]:
    settings = run.params.tuning.model_dump(exclude={"commits", "held_back"})
    return {
        "settings": settings | {"model": local_name(run.params.writer.model)},
        "held_back": run.params.tuning.held_back,
        "diff_chars": run.params.writer.diff_chars,
        "template": system["templates"]["completion"],
        "writer": system["writer"],
    }


def _template(run: Run, name: str, rendering: Rendering) -> str:
    system, own = run.params.system(name), getattr(run.params.systems[name], rendering)
    path = Path(own) if own else builtin_template(system.prompt or "", rendering)
    with _checking(f"systems.{name}.{rendering}"):
        text = disk.read_text(path, 1)
        used = set(Template(text).get_identifiers())
        if "diff" not in used or used - set(system.slots):
            allowed = ", ".join(f"${slot}" for slot in system.slots)
            raise CommitwrightError(f"{path} must use $diff, and may use only {allowed}; write $$ for a dollar sign")
    return text


def _code(module: str, found: dict[str, str]) -> dict[str, str]:
    """The files of a system and of the systems it builds on, so that an edit to one reruns no other."""
    folder = Path(commitwright.systems.__file__).parent
    for path in (*folder.glob(f"{module}.py"), *folder.glob(f"{module}/*.py"), *folder.glob(f"{module}/*.json")):
        if (key := path.relative_to(folder).as_posix()) not in found:
            found[key] = path.read_text(encoding="utf-8")
            for imported in re.findall(r"^from commitwright\.systems(?:\.| import )(\w+)", found[key], re.M):
                _code(imported, found)
    return found


if __name__ == "__main__":
    stage(main)
