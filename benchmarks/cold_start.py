"""Times a cold `suggest` with a tiny model beside a plain transformers script on the same model and prompt."""

import os
import subprocess
import sys
from collections import defaultdict
from statistics import median

from benchmarks.bench import bench
from benchmarks.timing import LARGE, measure, record, repository
from commitwright.models import TINY_LOCAL_MODEL
from commitwright.models.base import Request
from commitwright.models.local import LocalBackend
from flows.project.run import command

_COMMITS = 3
_PLAIN = """
import sys, torch
from transformers import AutoModelForCausalLM, AutoTokenizer
name, prompt, count = sys.argv[1], sys.argv[2], int(sys.argv[3])
tokenizer = AutoTokenizer.from_pretrained(name)
model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
sampling = {"do_sample": True, "temperature": 0.7, "num_return_sequences": count} if count > 1 else {}
end = tokenizer.encode("\\n", add_special_tokens=False)
tokens = model.generate(**tokenizer(prompt, return_tensors="pt"), max_new_tokens=16, eos_token_id=end, **sampling)
print(tokenizer.batch_decode(tokens))
"""


def main() -> None:
    (path, tip), model = repository(LARGE), TINY_LOCAL_MODEL
    LocalBackend(model, long_running=False).write(Request("Downloads the model, if need be.", max_tokens=1))
    ours = [sys.executable, "-P", "-m", "commitwright", "suggest", "--model", f"local:{model}"]
    env, seconds = os.environ | {"HF_HUB_OFFLINE": "1"}, defaultdict(list)
    with bench(str(path), ".", "", "") as place:
        for commit in place.git("rev-list", "--no-merges", f"-{_COMMITS}", "--reverse", tip).split():
            place.stage(commit)
            prompt = subprocess.check_output([*ours, "--show-prompt"], cwd=place.clone, text=True).rstrip()
            plain = [sys.executable, "-P", "-c", _PLAIN, model, prompt]
            tools = {
                "commitwright, 16 subjects": ours,
                "transformers, 1": [*plain, "1"],
                "transformers, 16": [*plain, "16"],
            }
            for name, arguments in tools.items():
                seconds[name].append(measure(arguments, place.clone, env).seconds)
    record("cold_start", {name: median(taken) for name, taken in seconds.items()})


if __name__ == "__main__":
    command(main)
