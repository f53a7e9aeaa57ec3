import os
import shutil
from pathlib import Path

import pytest
from endpoint import Endpoint
from hypothesis import settings
from projects import copy_project
from repository import Repository

from commitwright.models.providers import PROVIDERS

settings.register_profile("seeded", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
HUB_HOME = os.environ.get(
    "HF_HOME", str(Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "huggingface")
)


def pytest_collection_modifyitems(items):
    """The longest files start first, so that parallel workers end together."""
    items.sort(key=lambda item: item.path.name not in ("test_runs.py", "test_papers.py", "test_same_scores.py"))


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """No test sees the user's git settings, keys or caches, other than downloaded models."""
    home = tmp_path_factory.mktemp("home")
    (home / "gitconfig").write_text("[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("OPENAI_", "COMMITWRIGHT_", "GIT_", "PREFECT_", "PRE_COMMIT")) and "SSL" not in name:
                patch.delenv(name)
        for name in {name for row in PROVIDERS.values() for name in (row.key_variable, row.url_variable) if name}:
            patch.delenv(name, raising=False)
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        patch.setenv("HF_HOME", HUB_HOME)
        patch.setenv("XDG_CONFIG_HOME", str(home / "config"))
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        yield


@pytest.fixture(scope="session")
def public_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        missing("the public data sets are not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def wordnet():
    from commitwright.evaluation.metrics.wordnet import load

    return load() or missing("WordNet is not installed")


@pytest.fixture(scope="session")
def node_modules():
    """Holds the real husky, lefthook and commitlint, which `make test` installs."""
    folder = ROOT / "tests" / "tools" / "node_modules"
    return folder if folder.is_dir() else missing("the packages of tests/tools/package.json are not installed")


@pytest.fixture(scope="module")
def chromium():
    """Not for the session, because Playwright's event loop holds the main thread while it lives."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser") or missing("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(chromium):
    """Opens a file in a fresh browser profile. The test fails on a script error, a dialog or a request to a network."""
    context, trouble = chromium.new_context(), []
    context.set_default_timeout(30_000)
    context.on("request", lambda request: request.url.startswith(("file:", "data:")) or trouble.append(request.url))
    context.on("console", lambda note: note.type == "error" and trouble.append(note.text))
    context.on("weberror", lambda error: trouble.append(error.error))
    context.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))

    def open_page(path, width=1280):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.resolve().as_uri())
        return page

    yield open_page
    context.close()
    assert trouble == []


@pytest.fixture
def repo(tmp_path):
    return Repository.create(tmp_path / "repo")


@pytest.fixture
def endpoint():
    with Endpoint() as server:
        yield server


@pytest.fixture
def pipeline(tmp_path, endpoint):
    return copy_project(ROOT, tmp_path, endpoint.url)


@pytest.fixture(scope="session")
def _grown(tmp_path_factory, isolated):
    repository = Repository.create(tmp_path_factory.mktemp("grown") / "repo").grow(60)
    repository.stage({"warm.txt": "up\n"})
    repository.cli("suggest")
    repository.git("reset", "-q", "--hard")
    return repository


@pytest.fixture
def project(_grown, tmp_path):
    """Sixty Angular commits, already indexed."""
    return Repository(Path(shutil.copytree(_grown.path, tmp_path / "project")))


@pytest.fixture
def model(endpoint, monkeypatch):
    """The endpoint, named as the model of every command."""
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
    monkeypatch.setenv("COMMITWRIGHT_MODEL", "tiny")
    return endpoint


@pytest.fixture(scope="session")
def tiny_llama(tmp_path_factory, isolated):
    """An untrained language model, small enough to be tuned in seconds."""
    import torch
    from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM

    folder = tmp_path_factory.mktemp("tiny_llama")
    tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    shape = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = LlamaConfig(**shape, vocab_size=len(tokenizer), tie_word_embeddings=True, initializer_range=0.1)
    LlamaForCausalLM(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory, isolated):
    """An untrained T5 with the tokenizer of a real one."""
    import torch
    from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

    folder = tmp_path_factory.mktemp("tiny_t5")
    tokenizer = AutoTokenizer.from_pretrained("google/flan-t5-small")
    shape = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 1, "num_heads": 4, "dropout_rate": 0.0}
    torch.manual_seed(0)
    config = T5Config(**shape, vocab_size=len(tokenizer), decoder_start_token_id=0)
    T5ForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
