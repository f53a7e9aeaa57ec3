"""One message in a fresh process: our runtime against plain transformers, on one thread and in processor seconds.

python -m benchmarks.local_runtime [MODEL ...]
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean
from types import SimpleNamespace
from typing import Any

MODELS = ("HuggingFaceTB/SmolLM3-3B", "HuggingFaceTB/SmolLM2-1.7B-Instruct")
_PROMPTS, _DIFF_CHARS, _REPLY_TOKENS = 2, range(2400, 3200), 20
_SEARCHED_COMMITS, _SUBJECTS = 200, 8


def main(*models: str) -> None:
    from benchmarks.timing import record

    prompts = _prompts()
    record("local_runtime", {model: _compare(model, prompts) for model in models or MODELS})


def _prompts() -> list[str]:
    from benchmarks.timing import LARGE, repository

    path, tip = repository(LARGE)

    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], cwd=path, text=True, errors="replace")

    prompts: list[str] = []
    for commit in git("rev-list", "--no-merges", f"-{_SEARCHED_COMMITS}", tip, "--", "*.ts").split():
        diff = git("show", "--format=", commit)
        if len(diff) in _DIFF_CHARS and "yarn.lock" not in diff:
            subjects = git("log", "--format=%s", f"-{_SUBJECTS}", f"{commit}~")
            prompts.append(f"Recent commits:\n{subjects}\n{diff}\nReply with only a one-line commit message for this.")
    return prompts[:_PROMPTS]


def _compare(model: str, prompts: list[str]) -> dict[str, Any]:
    from commitwright.models.local import LocalBackend

    backend = LocalBackend(model, long_running=False)
    network = backend.network  # downloads and converts, if need be
    runs: dict[str, list[dict[str, Any]]] = {"ours": [], "transformers": []}
    agreements = []
    for prompt in prompts:
        for side, done in runs.items():
            done.append(_in_fresh_process(side, model, prompt))
            print(model, side, {key: value for key, value in done[-1].items() if "_ids" not in key}, file=sys.stderr)
        # Given the unquantised model's reply so far, would ours have chosen the same next token?
        logits, step = network.prefill(runs["transformers"][-1].pop("prompt_ids"))
        for token in runs["transformers"][-1].pop("reply_ids"):
            agreements.append(int(logits.argmax()) == token)
            logits = step([0], [token])
    figures: dict[str, Any] = {side: _summary(done) for side, done in runs.items()}
    speedup = figures["transformers"]["seconds"] / figures["ours"]["seconds"]
    return figures | {"speedup": round(speedup, 2), "same_next_token": f"{sum(agreements)} of {len(agreements)}"}


def _summary(runs: list[dict[str, Any]]) -> dict[str, Any]:
    means = {key: round(mean(run[key] for run in runs), 1) for key in runs[0] if key != "reply"}
    return means | {"replies": [run["reply"] for run in runs]}


def _in_fresh_process(side: str, model: str, prompt: str) -> dict[str, Any]:
    script = f"from benchmarks.local_runtime import run; run({side!r}, {model!r})"
    env = os.environ | {"OMP_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1"}
    return dict(json.loads(subprocess.check_output([sys.executable, "-c", script], input=prompt, text=True, env=env)))


def run(side: str, model: str) -> None:
    """Both sides read the same tokens. The clock is noted when the model has loaded, and after each token."""
    from commitwright.models.base import Request
    from commitwright.models.local import LocalBackend

    backend, request = LocalBackend(model, long_running=False), Request(sys.stdin.read(), max_tokens=_REPLY_TOKENS)
    prompt = backend.encode(request)
    clock: list[float] = []
    found = _ours(backend, request, clock) if side == "ours" else _transformers(model, prompt, clock)
    figures = {
        "seconds": time.process_time(),
        "start_seconds": clock[0],
        "prompt_tokens": len(prompt),
        "reply_tokens": len(clock) - 1,
        "prompt_tokens_a_second": len(prompt) / (clock[1] - clock[0]),
        "reply_tokens_a_second": (len(clock) - 2) / (clock[-1] - clock[1]),
        "megabytes": _peak_megabytes(),
    }
    print(json.dumps(figures | found))


def _peak_megabytes() -> int:
    """`getrusage` would count the memory of the process that started this one."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) >> 10


def _ours(backend: Any, request: Any, clock: list[float]) -> dict[str, Any]:
    prefill = backend.network.prefill

    def noted(logits: Any) -> Any:
        clock.append(time.process_time())
        return logits

    def timed_prefill(prompt: list[int]) -> Any:
        logits, step = prefill(prompt)
        return noted(logits), lambda parents, tokens: noted(step(parents, tokens))

    backend.network.prefill = timed_prefill
    clock.append(time.process_time())
    return {"reply": backend.write(request).text}


def _transformers(model: str, prompt: list[int], clock: list[float]) -> dict[str, Any]:
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer, network = AutoTokenizer.from_pretrained(model), AutoModelForCausalLM.from_pretrained(model)
    streamer = SimpleNamespace(put=lambda tokens: clock.append(time.process_time()), end=lambda: None)
    settings = {"max_new_tokens": _REPLY_TOKENS, "do_sample": False, "use_cache": True, "streamer": streamer}
    reply = network.generate(torch.tensor([prompt]), **settings)[0, len(prompt) :].tolist()
    return {"reply": tokenizer.decode(reply, skip_special_tokens=True), "prompt_ids": prompt, "reply_ids": reply}


if __name__ == "__main__":
    from flows.project.run import command

    command(main)
