"""Local models: our NumPy network against transformers, and sampling."""

import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel, LlamaConfig, LlamaForCausalLM

from commitwright.errors import CommitwrightError
from commitwright.models import open_backend
from commitwright.models.base import PromptTooLong, Request
from commitwright.models.local import llama
from commitwright.models.local.any_model import AnyModel
from commitwright.models.local.sampling import continuations

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.mark.parametrize(("groups", "tied", "dtype"), [(2, True, torch.bfloat16), (4, False, torch.float32)])
def test_our_network_gives_the_logits_of_transformers(tmp_path, groups, tied, dtype):
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 3, "num_attention_heads": 4}
    config = LlamaConfig(
        **shape, num_key_value_heads=groups, vocab_size=300, tie_word_embeddings=tied, initializer_range=0.3
    )
    config.rope_parameters["rope_theta"] = 500
    LlamaForCausalLM(config).to(dtype).save_pretrained(tmp_path)
    saved = json.loads((tmp_path / "config.json").read_text())
    assert llama.supports(saved)
    found = []
    for network in (llama.Llama(tmp_path / "model.safetensors", saved), AnyModel(str(tmp_path))):
        first, step = network.prefill(list(range(300)))
        found.append(np.vstack([first, step([0, 0, 0], [5, 6, 7]), step([2, 0], [8, 9]), step([1, 1], [3, 4])]))
    np.testing.assert_allclose(*found, atol=2e-3)


def test_tokens_are_drawn_from_the_nucleus_by_their_chances():
    class Fixed:
        def prefill(self, prompt):
            return np.log(np.array([[0.1, 0.6, 0.3]], np.float32)), None

    request = Request("", max_tokens=1, top_p=0.8, others=(1.0,) * 900)
    greedy, *others = continuations(Fixed(), [0], request, 0, lambda tokens: False)
    assert greedy == (1,)
    assert others.count((0,)) == 0
    assert others.count((2,)) == pytest.approx(300, abs=45)


def test_a_real_model_samples_repeatably_offline_and_without_torch():
    request = Request("The capital of France is", "completion", 12, others=(1.0,) * 3)
    backend = open_backend(f"local:{SMALL}", None, None, long_running=False)
    reply = backend.write(request)
    assert reply.text.startswith(" Paris")
    script = (
        "import socket, sys; socket.socket.connect = socket.getaddrinfo = None\n"
        "from commitwright.models import open_backend; from commitwright.models.base import Request\n"
        f"backend = open_backend('local:{SMALL}', None, None, long_running=False)\n"
        f"print(backend.write({request!r}), 'torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == f"{reply} False"
    with pytest.raises(PromptTooLong):
        backend.write(Request("word " * 9000, "completion"))


def test_another_architecture_goes_through_transformers(tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(SMALL)
    tokenizer.save_pretrained(tmp_path)
    GPT2LMHeadModel(GPT2Config(n_layer=1, n_head=2, n_embd=16, vocab_size=len(tokenizer))).save_pretrained(tmp_path)
    reply = open_backend(f"local:{tmp_path}", None, None).write(Request("Hello", "chat", 4, others=(1.0, 1.0)))
    assert (reply.completion_tokens, reply.cut_off) == (12, True)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_file_is_named(tmp_path, tiny_llama, name):
    for path in tiny_llama.iterdir():
        (tmp_path / path.name).write_bytes(path.read_bytes()[: 100 if path.name == name else None])
    with pytest.raises(CommitwrightError, match=name):
        open_backend(f"local:{tmp_path}", None, None, long_running=False).write(Request("Hello", "completion", 2))


def test_settings_left_to_a_local_model_are_recorded_as_it_chose_them(tiny_llama):
    backend = open_backend(f"local:{tiny_llama}", None, None, long_running=False)
    reply = backend.write(Request("fix:", "completion", max_tokens=None, temperature=None))
    assert reply == backend.write(Request("fix:", "completion", max_tokens=256, temperature=0))
    assert (reply.model, reply.sent) == (backend.identity, {"max_tokens": 256, "temperature": 0, "top_p": 1})
