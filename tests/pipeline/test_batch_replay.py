"""A spaced replay whose writer and judge have no endpoint."""

import json
import re
import shutil

from endpoint import completion
from repository import PERSON

WORDS = ["aardvark", "bittern", "caribou", "dormouse", "egret", "ferret", "gecko", "heron", "ibex", "jackal"]
TESTED = ["caribou", "ferret", "ibex"]
VERDICT = json.dumps({"preferred": "A", **{letter: {"grade": 2, "truth": 1} for letter in "ABCD"}})


def test_it_hides_its_test_messages_and_is_scored_again_from_tracked_answers(pipeline, endpoint, tmp_path):
    pipeline.source.extend(
        (f"fix(cache): feed the {word}\n\nThe {word} was hungry.", {"src/cache.py": f"limit = {number}\n"}, PERSON)
        for number, word in enumerate(WORDS)
    )
    systems = ["nngen", "draft", "recent", "commitwright"]
    pipeline.configure(
        {
            "systems": {name: {} for name in systems},
            "corpora.replay_large.sources": [{"git": str(pipeline.source.path)}],
            "corpora.replay_large.split": {"by": "replay", "skip": 1, "test": 3, "every": 3, "valid": 0},
            "corpora.replay_large.systems": systems,
            "corpora.replay_large.imported": {},
            "corpora.replay_large.judge": {"model": "batch:large", "against": ["recent", "draft"]},
            "selected": ["replay_large"],
        }
    )

    def answered(action, reply):
        (folder := tmp_path / action).mkdir()
        pipeline.run("stages/python", "stages.batch", action, folder, "replay_large")
        files = {path.stem: list(map(json.loads, path.read_text().splitlines())) for path in folder.iterdir()}
        answers = [
            {"custom_id": asked["custom_id"], "response": {"status_code": 200, "body": completion(reply(name))[1]}}
            for name, requests in files.items()
            for asked in requests
        ]
        (tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, answers)))
        missing = pipeline.run("stages/python", *stage_of[action], status=1)
        assert f"make batch-{action} CORPUS=replay_large" in missing
        pipeline.run("stages/python", "stages.batch", "import", tmp_path / "answers.jsonl")
        return {name.removeprefix("replay_large-"): json.dumps(requests) for name, requests in files.items()}

    stage_of = {
        "export": ("stages.generate", "replay_large", "recent"),
        "export-judge": ("stages.grade", "replay_large"),
    }
    prompts = answered("export", lambda name: "fix: raise it\n\nIt was low." if "recent" in name else "fix: lift it")
    assert prompts.keys() == {"recent", "commitwright"}
    assert set(re.findall("|".join(WORDS), "".join(prompts.values()))) == set(WORDS[:-2]) - set(TESTED)

    prompts = answered("export-judge", lambda name: VERDICT)
    assert all(f"The {word} was hungry" in prompts["judge-preference"] for word in TESTED)
    assert not re.search("|".join(TESTED), prompts["judge-grade"])
    assert "Model-labelled: large" in pipeline.run("stages/python", "flows.reproduce")

    grades = pipeline.metrics("grades", "replay_large")
    assert (grades["grades"]["recent"]["n"], grades["preference"]["against"]) == (3, "recent")
    assert [found["against"] for found in grades["other_preferences"]] == ["draft"]
    assert "draft" in grades["when_sure"]
    assert pipeline.metrics("scores", "replay_large")["recent"]["body_accuracy"]["value"] == 1
    assert pipeline.metrics("run", "replay_large")["usage"]["recent"]["mean_prompt_chars"] > 0
    tracked = {path: path.read_text() for path in (pipeline.path / "metrics/replay_large").rglob("*.json")}
    assert not re.search("|".join([*WORDS, "limit ="]), "".join(tracked.values()))

    shutil.rmtree(pipeline.path / ".cache")
    assert re.search(r"total +\| +\| 0 ", pipeline.run("stages/python", "stages.estimate"))
    shutil.rmtree(pipeline.path / ".cache")
    pipeline.run("stages/python", *stage_of["export"])
    pipeline.run("stages/python", *stage_of["export-judge"])
    assert tracked == {path: path.read_text() for path in tracked}
    assert not endpoint.requests
