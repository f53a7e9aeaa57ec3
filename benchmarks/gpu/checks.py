"""Runs each of the library's models on whatever device the library chooses, and writes the findings as JSON."""

import json
import sys
import traceback
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch

from benchmarks.gpu import tiny_models
from benchmarks.gpu.comparison import MIXED_PRECISION, Finding
from benchmarks.gpu.tiny_models import COMMITS, HELD_BACK, TRAIN
from commitwright.changes.diff import parse
from commitwright.engine.example import Example
from commitwright.engine.small_model.tuning import Tuning, tune
from commitwright.models.base import Request
from commitwright.models.local import LocalBackend
from commitwright.papers.arc_pr import encoder
from commitwright.papers.ericommitter.semantic import FirstTokenEncoder, marked
from commitwright.papers.ericommitter.what_why import network as what_why
from commitwright.papers.ericommitter.what_why.labels import Labelled
from commitwright.papers.race import finetuning
from commitwright.papers.race.network import Race, texts_of
from commitwright.papers.retrieval.embedding import Encoder

_BATCH_SIZE, _MAX_TOKENS, _LEARNING_RATE = 7, 64, 0.003
_SUBJECTS = [commit.subject for commit in HELD_BACK]
_TYPES = [commit.type for commit in HELD_BACK]


def _lora(models: Path, work: Path) -> Finding:
    """A tuned model is stored in 16 bits, and CUDA also runs it so."""
    train, held_back = ([commit.example for commit in part] for part in (TRAIN, HELD_BACK))
    settings = Tuning(str(models / "llama"), epochs=25, learning_rate=_LEARNING_RATE, batch_size=_BATCH_SIZE)
    losses = tune(train, held_back, settings, work, work / "tuned")["loss"]
    backend = LocalBackend(str(work / "tuned"), long_running=True)
    written = [backend.write(Request(example.prompt, "completion")).text.strip() for example in held_back]
    return Finding([losses["untuned"], losses["tuned"]], MIXED_PRECISION, written, _SUBJECTS)


def _type_classifier(models: Path, work: Path) -> Finding:
    train, held_back = ([(commit.diff, commit.type) for commit in part] for part in (TRAIN, HELD_BACK))
    settings = encoder.Training(
        str(models / "bert"),
        _MAX_TOKENS,
        epochs=15,
        learning_rate=_LEARNING_RATE,
        batch_size=_BATCH_SIZE,
        warmup=0.1,
        clip=1,
        checks_per_epoch=1,
        seed=0,
    )
    encoder.finetune(train, held_back, settings, work, work / "encoder")
    return Finding([], answers=encoder.predict(work / "encoder", [diff for diff, _ in held_back]), expected=_TYPES)


def _race(models: Path, work: Path) -> Finding:
    examples = {commit.type: Example("", commit.subject, commit.type, commit.diff) for commit in TRAIN}
    texts = {commit: texts_of(parse(commit.diff), examples[commit.type]) for commit in COMMITS}
    settings = finetuning.Training(
        str(models / "t5"), _MAX_TOKENS, 25, minutes=None, learning_rate=_LEARNING_RATE, batch_size=_BATCH_SIZE, seed=0
    )
    finetuning.train([(texts[commit], commit.subject) for commit in TRAIN], settings, work, work / "race")
    race, held_back = Race.load(work / "race"), [texts[commit] for commit in HELD_BACK]
    return Finding([race(held_back, _SUBJECTS).item()], MIXED_PRECISION, list(map(race.write, held_back)), _SUBJECTS)


def _what_why(models: Path, work: Path) -> Finding:
    """Any labels show whether it learns, so these are the types. Its dropout leaves only the answers comparable."""
    frozen, path = what_why.FrozenEncoder(str(models / "bert")), work / "what_why.safetensors"
    rows = [Labelled(commit.subject, _TYPES.index(commit.type)) for commit in TRAIN]
    what_why.save(what_why.fit(frozen, rows, 20, work / "state.pt"), frozen, path)
    labels = np.argmax(what_why.label_probabilities(path, _SUBJECTS), axis=1)
    return Finding([], answers=[str(label) for label in labels], expected=[str(_TYPES.index(kind)) for kind in _TYPES])


def _chunk_vectors(models: Path, _: Path) -> Finding:
    return Finding(Encoder(str(models / "bert")).encode([commit.diff for commit in COMMITS]).ravel().tolist())


def _first_token_vectors(models: Path, _: Path) -> Finding:
    texts = [marked(commit.diff) for commit in HELD_BACK]
    return Finding(np.ravel([FirstTokenEncoder(str(models / name)).encode(texts) for name in ("bert", "t5")]).tolist())


def _logits(models: Path, _: Path) -> Finding:
    """One sequence splits in two, which then swap places, as they do when several messages are sampled."""
    backend = LocalBackend(str(models / "llama"), long_running=True)
    prompt = backend.encode(Request(HELD_BACK[0].example.prompt, "completion"))
    first, step = backend.network.prefill(prompt)
    return Finding(np.vstack([first, step([0, 0], prompt[:2]), step([1, 0], prompt[2:4])]).ravel().tolist())


CHECKS: dict[str, Callable[[Path, Path], Finding]] = {
    "fine-tuning and writing: LoRA": _lora,
    "fine-tuning and writing: RACE": _race,
    "fine-tuning: the type classifier": _type_classifier,
    "training: the what/why model": _what_why,
    "embedding: chunks": _chunk_vectors,
    "embedding: the first token": _first_token_vectors,
    "generation: logits": _logits,
}


def _gpu_allocations() -> int:
    return torch.cuda.memory_stats().get("allocation.all.allocated", 0) if torch.cuda.is_available() else 0


def main(models: Path, output: Path) -> None:
    """The first process builds the models, so that both devices start from the same weights."""
    if not models.exists():
        tiny_models.build(models)
    found: dict[str, object] = {}
    for number, (name, check) in enumerate(CHECKS.items()):
        work, before = output.with_name(f"{output.stem}-{number}"), _gpu_allocations()
        work.mkdir()
        try:
            found[name] = asdict(replace(check(models, work), used_gpu=_gpu_allocations() > before))
        except Exception:  # one broken path must not hide the state of the others
            found[name] = traceback.format_exc()
    output.write_text(json.dumps(found))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
