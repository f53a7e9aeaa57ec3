"""Checks the parameters, and writes down what DVC cannot see: commit ids, model revisions and which stages are needed.

It runs every time. A later stage reruns only if its own file of the plan comes out different.
"""

import hashlib
from pathlib import Path
from typing import Any

from commitwright.errors import CommitwrightError
from commitwright.evaluation.corpora.spec import Source
from commitwright.evaluation.report.ablations import ablations_of
from commitwright.evaluation.study.results import read_study_results
from commitwright.evaluation.systems import SYSTEMS
from commitwright.git.sources import is_url, name_of, pin
from commitwright.models import local_name
from commitwright.models.hub import revision_of
from commitwright.papers.corpora import mcmd
from commitwright.papers.ericommitter.what_why import labels
from commitwright.store import fingerprint
from flows.project.backends import backend_named
from flows.project.params import Judge, checking
from flows.project.run import Run, cache_folder, mirror_folder, stage, write_json
from stages import page
from stages.dependencies import code_hashes, stage_modules
from stages.system_plan import system_plan

_OPTIONAL_STEPS = {
    **{step: step for step in ("tuning_examples", "race", "tune", "curate")},
    **{"retrieve_nngen": "nngen", "retrieve_history": "history", "import_outputs": "imported"},
}
"""Modules that share a stage, with the plan that asks for each. An edit to one that is not asked for reruns nothing."""


def main(run: Run) -> None:
    params, listed = run.params, run.corpus.systems
    needed = {stage for name in listed for stage in params.stages(run.corpus, name)}
    plan: dict[str, Any] = {f"systems/{name}": system_plan(run, name) for name in listed}
    plan |= {f"code/{name}": code_hashes(f"stages.{name}") for name in stage_modules()}
    # Systems are loaded by name, which no import shows.
    plan["code/assemble"] |= code_hashes(*(SYSTEMS[params.method(name)] for name in listed))
    plan |= {stage: stage in needed for stage in ("classify", "nngen", "lexical")}
    history = {"nngen": "nngen_ancestors" in needed, "every": run.corpus.split.every}
    plan |= {"history": history if run.corpus.split.by == "replay" else None, "curate": run.corpus.curate}
    models = {
        "finetune": ("classifier.encoder.model", params.classifier.encoder.model),
        "embed": ("embedding.model", params.embedding.model),
        "semantic": ("retrieval.encoder", params.retrieval.encoder),
        "race": ("race.model", params.race.model),
    }
    for name, (key, model) in models.items():
        with checking(key):
            plan[name] = revision_of(model) if name in needed else None
    plan["race"] = plan["race"] and [plan["race"], params.race.model_dump()]
    plan["race_commits"] = params.race.commits if "race" in needed else 0
    tuned = [name for name in listed if "tune" in params.stages(run.corpus, name)]
    plan["tune"] = _tuning(run, plan[f"systems/{tuned[0]}"]) if tuned else None
    plan["tuning_examples"] = plan["tune"] and params.tuning.commits
    plan["pool"] = run.corpus.pool.model_dump() if "pool" in needed else None
    plan["what_why"] = _what_why(run) if run.corpus.curate or ("pool" in needed and run.corpus.pool.what_why) else None
    # A missing file stops only the stage that reads it: the stages before may be needed to make it.
    plan["imported"] = {
        name: [Path(item.file).expanduser().is_file() and _digest(Path(item.file)), item.model_dump()]
        for name, item in run.corpus.imported.items()
    }
    plan["grade"] = _judge(run, run.corpus.judge) if run.corpus.judge else None
    plan["report"] = fingerprint(repr(ablations_of(run.name)), repr(read_study_results(run.name)))
    plan["wordnet"] = _has_wordnet()
    plan["sources"] = [_source(run, number, source) for number, source in enumerate(run.corpus.sources)]
    plan |= {f"code/{step}": None for step, key in _OPTIONAL_STEPS.items() if not plan[key]}
    for name, content in plan.items():
        write_json(run.data(f"plan/{name}.json"), content)
    page.refresh(run)


def _judge(run: Run, judge: Judge) -> dict[str, Any]:
    with checking(f"corpora.{run.name}.judge.model"):
        identity = backend_named(judge.model, run.params.runtime).identity
    return {"model": identity, "compared": [run.corpus.reference, *judge.rivals], "omitted": run.params.writer.omitted}


def _what_why(run: Run) -> list[Any]:
    settings = run.params.what_why
    with checking("what_why"):
        digests = [_digest(Path(settings.labels, name), labels.PUBLISHED_AT) for name in labels.FILES]
        return [digests, revision_of(settings.encoder), settings.epochs]


def _digest(path: Path, published_at: str = "") -> str:
    if not path.expanduser().is_file():
        raise CommitwrightError(f"there is no file {path}" + f"; {published_at}" * bool(published_at))
    with path.expanduser().open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _has_wordnet() -> bool:
    from commitwright.evaluation.metrics import wordnet

    return wordnet.locate() is not None


def _source(run: Run, number: int, source: Source) -> dict[str, str]:
    with checking(f"corpora.{run.name}.sources.{number}"):
        if source.git:
            if not is_url(source.git) and not Path(source.git).expanduser().is_dir():
                raise CommitwrightError(f"there is no folder {source.git}")
            commit = pin(source.git, source.rev, cache_folder() / "clones", mirror_folder())
            return {"name": name_of(source.git), "commit": commit}
        if source.mcmd:
            digests = [_digest(path, mcmd.PUBLISHED_AT) for path in mcmd.files_of(Path(source.mcmd))]
            return {"name": source.mcmd, "sha256": " ".join(digests)}

        from commitwright.papers.corpora.chronicle import check_chronicle

        path = Path(source.chronicle or "")
        pinned = {"name": source.chronicle or "", "sha256": _digest(path)}
        check_chronicle(path.expanduser())
        return pinned


def _tuning(run: Run, system: dict[str, Any]) -> dict[str, Any]:
    settings = run.params.tuning.model_dump(exclude={"commits", "held_back"})
    return {
        "settings": settings | {"model": local_name(run.params.writer.model)},
        "held_back": run.params.tuning.held_back,
        "prompt": {key: system["prompts"]["completion"][key] for key in ("template", "diff_chars")},
        "model": system["model"],
    }


if __name__ == "__main__":
    stage(main)
