"""ERICommitter, RACE, imported outputs and an ablation, under real DVC on made-up MCMD files."""

import json

import polars as pl
from repository import THINGS

SYSTEMS = {
    "race": {},
    "eri_fixed": {},
    "eri_lexical": {"examples": 3},
    "eri_semantic": {},
    "eri_other": {"method": "eri_zero_shot", "model": "other"},
}


def made_up(folder):
    commits, outputs, labels = [], [], ["label,new_message1,repo_id"]
    for number in range(36):
        thing, name = THINGS[number % 3], "x . md" if number % 6 == 5 else "x . py"
        diff = f"mmm a / {name} <nl> ppp b / {name} <nl> + {thing} = read_{thing} ( {number} )"
        message = f"Read the {thing} because it was missing" if number % 4 else "Polish"
        commits.append({"diff_id": number, "repo": "r", "sha": "s", "time": "2020-01-01", "diff": diff, "msg": message})
        outputs.append({"language": "python", "diff_id": number, "reference": message, "outputs": {"Echo": message}})
        labels.append(f"{0 if number % 4 else 1},{message} {number},{number % 3 % 2}")
    (folder / "py.jsonl").write_text("\n".join(map(json.dumps, commits)))
    (folder / "outputs.jsonl").write_text("\n".join(map(json.dumps, outputs)))
    for name, rows in {
        "train": labels[1:29],
        "val": labels[29:33],
        "test": labels[27:],
        "labelled_messages": labels[1:],
    }.items():
        (folder / f"{name}.csv").write_text("\n".join([labels[0], *rows]))


def test_every_system_and_an_ablation(pipeline, endpoint, tmp_path, tiny_t5):
    made_up(tmp_path)
    pipeline.configure(
        {
            "selected": ["mcmd"],
            "systems": SYSTEMS,
            "corpora.mcmd.sources": [{"mcmd": str(tmp_path / "py.jsonl"), "language": "python"}],
            "corpora.mcmd.split.test": 0.25,
            "corpora.mcmd.pool.min_tokens": 1,
            "corpora.mcmd.systems": list(SYSTEMS),
            "corpora.mcmd.imported": {"echo": {"file": str(tmp_path / "outputs.jsonl"), "column": "outputs.Echo"}},
            "what_why": {"labels": str(tmp_path), "encoder": "sentence-transformers/all-MiniLM-L6-v2", "epochs": 25},
            "race.model": str(tiny_t5),
            "retrieval.encoder": str(tiny_t5),
            "writer.top_p": 0.95,
            "ablations": {
                "few": {
                    "corpus": "mcmd",
                    "systems": ["eri_lexical"],
                    "parameter": "systems.eri_lexical.examples",
                    "values": {"two": 2},
                    "fixed": {"corpus.pool.what_why": False, "systems.eri_lexical.model": "other"},
                    "pool": 15,
                    "test": 5,
                }
            },
        }
    )
    pipeline.run("stages/python", "flows.reproduce")

    scores = pipeline.metrics("scores", "mcmd")
    assert [(name, system["n"]) for name, system in scores.items()] == [(name, 9) for name in (*SYSTEMS, "echo")]
    assert scores["echo"]["eri_bleu"]["value"] == 100
    assert pipeline.metrics("table6", "mcmd")["echo"]["n"] == 36
    assert {request["model"] for request in endpoint.requests} == {"tiny", "other"}
    assert {request["top_p"] for request in endpoint.requests} == {0.95}
    assert {prompt.count("Commit message: ") for prompt in endpoint.prompts} == {0, 1, 3}

    dataset = pl.read_parquet(pipeline.path / "data/mcmd/dataset.parquet")
    good = dataset.filter(pl.col("message") != "Polish")
    pool = pipeline.metrics("retrieval_lexical", "mcmd")["pool"]
    assert pool == {"all": 27, "long_enough": 27, "what_and_why": good.filter(pl.col("split") != "test").height}
    assert not any("Commit message: Polish" in prompt for prompt in endpoint.prompts)
    for row in pl.read_parquet(pipeline.path / "data/mcmd/inputs/eri_lexical.parquet").to_dicts():
        examples = json.loads(row["inputs"])["examples"]
        assert f"read_{examples[0]['message'].split()[2]}" in row["diff"]
        assert row["id"] not in [example["id"] for example in examples]
    trial = pipeline.metrics("what_why", "mcmd")
    assert (trial["test"]["n"], trial["test_without_repeats"]["n"], trial["one_project_out"]["n"]) == (10, 8, 36)
    candidates = good.filter(pl.col("diff").str.contains("x.py"), split="test").height
    assert pipeline.metrics("curation", "mcmd")["python"]["what_and_why"] == candidates
    pipeline.cli("study", "create", "clean", "--from", "data/mcmd/candidates", "--rubric", "curation")

    before = [(pipeline.path / name).read_bytes() for name in ("params.yaml", "dvc.lock")]
    endpoint.requests.clear()
    pipeline.run("stages/python", "stages.ablate", "few")
    assert pipeline.metrics("few", "ablations")["runs"]["two"]["eri_lexical"]["n"] == 5
    assert {prompt.count("Commit message: ") for prompt in endpoint.prompts} == {2}
    assert [(pipeline.path / name).read_bytes() for name in ("params.yaml", "dvc.lock")] == before
