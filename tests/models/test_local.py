"""Local models: our networks against transformers, sampling, prompt formats and downloads."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoTokenizer,
    GPT2Config,
    GPT2LMHeadModel,
    LlamaConfig,
    LlamaForCausalLM,
)

from commitwright.errors import CommitwrightError
from commitwright.models import formats_of, hub, open_backend
from commitwright.models.base import PromptTooLong, Request
from commitwright.models.local import architecture, chat_template, is_ready, llama, traits
from commitwright.models.local.any_model import AnyModel
from commitwright.models.local.openvino_model import OpenVinoModel
from commitwright.models.local.quantization import QuantizedWeights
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


LLAMA3_ROPE = {"rope_type": "llama3", "rope_theta": 500.0, "factor": 8.0, "original_max_position_embeddings": 64}


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("smollm3", {"no_rope_layers": [1, 0], "tie_word_embeddings": True, "pad_token_id": 0}),
        ("llama", {"rope_parameters": LLAMA3_ROPE | {"low_freq_factor": 1.0, "high_freq_factor": 4.0}}),
        ("mistral", {"sliding_window": None, "num_key_value_heads": 4}),
        ("qwen2", {}),
        ("qwen3", {"head_dim": 64}),
    ],
)
def test_openvino_gives_nearly_the_logits_of_transformers(tmp_path, kind, settings):
    torch.manual_seed(0)
    shape = {"hidden_size": 128, "intermediate_size": 256, "num_hidden_layers": 2, "num_attention_heads": 4}
    shape |= {"num_key_value_heads": 2, "vocab_size": 300, "initializer_range": 0.1}
    model = AutoModelForCausalLM.from_config(AutoConfig.for_model(kind, **shape | settings))
    for vector in (weight for weight in model.parameters() if weight.ndim == 1):
        vector.data += 0.2 * torch.randn_like(vector)
    model.bfloat16().save_pretrained(tmp_path, max_shard_size="200KB")
    config, weights = hub.read_json(tmp_path / "config.json"), QuantizedWeights(str(tmp_path))
    assert architecture.is_like_llama(config)
    weights.convert(hub.weights_of(str(tmp_path)))
    found = []
    for network in (OpenVinoModel(weights, config), AnyModel(str(tmp_path))):
        first, step = network.prefill(list(range(300)))
        found.append(np.vstack([first, step([0, 0, 0], [5, 6, 7]), step([2, 0], [8, 9]), step([1, 1], [3, 4])]))
    assert (np.linalg.norm(found[0] - found[1], axis=1) / np.linalg.norm(found[1], axis=1)).max() < 0.1


@pytest.fixture
def capable(tmp_path, tiny_llama, monkeypatch):
    """A tiny model that counts as large enough to follow instructions, on a machine without a GPU."""
    monkeypatch.setattr(traits, "_MIN_PARAMETERS_FOR_INSTRUCTIONS", 0)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return shutil.copytree(tiny_llama, tmp_path / "model")


def test_a_conversion_is_announced_and_goes_on_where_it_stopped(capable, tmp_path, capsys):
    def write():
        return open_backend(f"local:{capable}", None, None).write(Request("Hello", max_tokens=4, temperature=1.0))

    assert not is_ready(str(capable))
    reply = write()
    assert reply.model.endswith("in 8 bits")
    assert "converting" in capsys.readouterr().err
    (folder,) = (tmp_path / "cache" / "commitwright" / "models").iterdir()
    kept = (folder / "model.embed_tokens.weight.npy").stat().st_ino
    for name in ("complete", "model.norm.weight.npy"):
        (folder / name).unlink()
    assert not is_ready(str(capable))
    assert write() == reply
    assert (folder / "model.embed_tokens.weight.npy").stat().st_ino == kept
    assert is_ready(str(capable))
    (folder / "model.norm.weight.npy").write_bytes(b"")
    with pytest.raises(CommitwrightError, match="damaged: delete its folder"):
        write()
    os.utime(capable / "model.safetensors", (0, 0))
    assert not is_ready(str(capable))


def test_what_openvino_cannot_run_goes_through_transformers(capable):
    GPT2LMHeadModel(GPT2Config(n_layer=1, n_head=2, n_embd=16, vocab_size=49152)).save_pretrained(capable)
    backend = open_backend(f"local:{capable}", None, None)
    assert (backend.formats[0], type(backend.network), is_ready(str(capable))) == ("chat", AnyModel, True)


def test_openvino_is_loaded_without_its_telemetry():
    script = "import sys, commitwright.models.local.openvino_model; print('openvino_telemetry' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


@pytest.mark.parametrize(
    ("layers", "files", "preferred"),
    [
        (24, ["chat_template.jinja"], "chat"),
        (24, [], "completion"),
        (24, ["chat_template.jinja", "commitwright.json"], "completion"),
        (4, ["chat_template.jinja"], "completion"),
    ],
)
def test_the_format_follows_from_the_files_without_the_weights(tmp_path, layers, files, preferred):
    folder = tmp_path / "named-8B"
    LlamaConfig(hidden_size=2048, intermediate_size=8192, num_hidden_layers=layers).save_pretrained(folder)
    for name in files:
        (folder / name).write_text("{}")
    assert formats_of(f"local:{folder}")[0] == preferred


def test_a_chat_is_encoded_as_by_transformers_and_the_prompt_stays_text():
    backend, tokenizer = open_backend(f"local:{SMALL}", None, None), AutoTokenizer.from_pretrained(SMALL)
    turns = [{"role": "user", "content": "Describe this."}]
    expected = tokenizer.apply_chat_template(turns, add_generation_prompt=True)["input_ids"]
    assert backend.encode(Request("Describe this.")) == expected
    end = tokenizer.convert_tokens_to_ids("<|im_end|>")
    assert backend.encode(Request("+stop = '<|im_end|>'")).count(end) == expected.count(end)


def test_a_template_is_rendered_without_thinking_or_a_date(tmp_path):
    template = (
        "{{ bos_token }}system\nToday Date: {{ strftime_now('%d %B %Y') }}\nthink={{ enable_thinking }}\n"
        "{{ messages[0].content }}{% generation %}<end>{% endgeneration %}"
    )
    settings = {"chat_template": [{"name": "default", "template": template}], "bos_token": {"content": "<s>"}}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(settings))
    assert chat_template.around_message(str(tmp_path)) == ("<s>system\nthink=False\n", "<end>")
    (tmp_path / "chat_template.jinja").write_text("{% if %}")
    with pytest.raises(CommitwrightError, match="cannot use the chat template"):
        chat_template.around_message(str(tmp_path))


def test_the_size_is_stated_before_any_weights_are_fetched(tmp_path):
    script = (
        "from commitwright.models import formats_of, hub, local\n"
        f"print(local.is_ready('{SMALL}'), formats_of('local:{SMALL}')[0]); hub.announce_download('{SMALL}')"
    )
    env = os.environ | {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], env=env, text=True, capture_output=True, check=True)
    assert done.stdout == "False completion\n"
    assert f"downloading {SMALL}, once: 269 MB" in done.stderr
    assert not list(tmp_path.rglob("*.safetensors"))
