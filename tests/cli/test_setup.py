"""`setup`, and what `doctor` then says. Every server is on loopback, and the agents are stand-in scripts."""

import json
import os
import pty
import shutil
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import providers
import pytest
from endpoint import error
from repository import NEW_READER

from commitwright.models.providers import PROVIDERS
from commitwright.settings.editing import update_user_file

KEY = "typed-" + "k3y" * 6
KEYRING = """
import os, pathlib, keyring.backend
class InAFile(keyring.backend.KeyringBackend):
    priority, path = 1, pathlib.Path(__file__).with_name("vault")
    def set_password(self, service, name, password): self.path.write_text(password)
    def get_password(self, service, name): return self.path.read_text()
"""


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    """The user's settings file. No program but git is installed, and every provider is at a port that is closed."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (tmp_path / "commitwright").mkdir()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for prefix in PROVIDERS:
            monkeypatch.setenv(f"COMMITWRIGHT_{prefix.upper()}_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        yield tmp_path / "commitwright/config.toml"


@pytest.fixture
def anthropic(endpoint, monkeypatch):
    monkeypatch.setenv("COMMITWRIGHT_ANTHROPIC_URL", endpoint.url)
    endpoint.default = providers.anthropic
    return endpoint


def at_terminal(repo, *answers):
    """Types each answer once its question, given by some of its words, is on the screen. Returns the screen."""
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    command, screen, seen = [sys.executable, "-m", "commitwright", "setup"], "", 0
    with subprocess.Popen(command, cwd=repo.path, start_new_session=True, **streams) as process:
        os.close(theirs)
        for question, answer in answers:
            while question not in screen[seen:] or not screen.endswith(": "):
                screen += os.read(ours, 4096).decode()
            seen = len(screen)
            os.write(ours, f"{answer}\n".encode())
    os.close(ours)
    return process.returncode, screen


def test_the_dialogue_finds_ollama_lists_its_models_and_offers_the_hook(repo, endpoint, config, monkeypatch):
    monkeypatch.delenv("COMMITWRIGHT_OLLAMA_URL")
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{endpoint.server_port}")
    endpoint.default = providers.ollama
    endpoint.models = 200, {"data": [{"id": "nomic-embed-text:latest"}, {"id": "mistral:7b"}]}, {}
    repo.stage(NEW_READER)
    answers = ("or name", "99"), ("or name", "1"), ("Which model", "1"), ("Go on", "y"), ("Install the hook", "y")
    status, screen = at_terminal(repo, *answers)
    assert (status, f"running at {endpoint.url}" in screen, "on this machine" in screen) == (0, True, True)
    assert tomllib.loads(config.read_text()) == {"model": "ollama:mistral:7b", "providers": {"ollama": endpoint.url}}
    assert ["read_trailer" in prompt for prompt in endpoint.prompts] == [False]
    assert (repo.path / ".git/hooks/prepare-commit-msg").exists()


def test_a_typed_key_is_not_shown_and_declining_saves_and_sends_nothing(repo, anthropic, config):
    answers = ("or name", "anthropic"), ("API key", KEY), ("Which model", "claude-haiku-4-5"), ("Go on", "n")
    status, screen = at_terminal(repo, *answers)
    assert (status, KEY in screen, anthropic.requests, list(config.parent.iterdir())) == (1, False, [], [])


def test_a_key_that_happens_to_be_set_chooses_and_sends_nothing(repo, anthropic, config):
    env = {"ANTHROPIC_API_KEY": KEY}
    assert "give --provider" in repo.cli("setup", env=env, status=2).stderr
    assert repo.cli("setup", "--list", env=env).stdout.split("\n")[0].endswith("ANTHROPIC_API_KEY is set")
    assert (anthropic.requests, anthropic.listings, config.exists()) == ([], [], False)


@pytest.mark.parametrize("has_keyring", [True, False])
def test_a_key_is_stored_privately_and_goes_only_to_its_address(repo, anthropic, config, monkeypatch, has_keyring):
    if has_keyring:
        (folder := config.parent.parent / "bin").joinpath("test_keyring.py").write_text(KEYRING)
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "test_keyring.InAFile")
    done = repo.cli("setup", "--model", "anthropic:claude-haiku-4-5", "--key-stdin", input=f"{KEY}\r\n")
    keys = config.with_name("keys.json")
    assert (KEY in keys.read_text(), keys.stat().st_mode & 0o777) == (not has_keyring, 0o600)
    assert KEY not in done.stderr + config.read_text()
    repo.stage(NEW_READER)
    done = repo.cli("suggest", env={"OPENAI_API_KEY": "openais", "PYTHONPROFILEIMPORTTIME": "1"})
    assert {headers["Authorization"] for _, headers in anthropic.received} == {f"Bearer {KEY}"}
    assert (" keyring\n" in done.stderr, "tomlkit" in done.stderr) == (has_keyring, False)
    elsewhere = {"COMMITWRIGHT_ANTHROPIC_URL": f"{anthropic.url}/other"}
    assert "needs a key in ANTHROPIC_API_KEY" in repo.cli("doctor", env=elsewhere, status=1).stdout


@pytest.mark.parametrize("typed", ["", f"new-{KEY}"])
def test_a_stored_key_is_found_and_can_be_kept_or_replaced(repo, anthropic, config, typed):
    repo.cli("setup", "--model", "anthropic:claude-haiku-4-5", "--key-stdin", "--no-trial", input=KEY)
    answers = ("or name", "1"), ("keeps the stored", typed), ("Which model", "1"), ("Go on", "y"), ("the hook?", "n")
    status, screen = at_terminal(repo, *answers)
    assert (status, "Anthropic: its key is stored" in screen) == (0, True)
    assert json.loads(config.with_name("keys.json").read_text())["keys"] == {anthropic.url: typed or KEY}


def test_a_key_beside_a_base_url_is_not_passed_off_as_openais(repo, endpoint):
    found = repo.cli("setup", "--list", env={"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": endpoint.url}).stdout
    assert "OPENAI_API_KEY is set, but may be for your base URL" in found


def test_a_program_is_saved_by_its_full_path_and_only_if_it_exists(repo, config):
    assert "not installed" in repo.cli("setup", "--no-trial", "--model", "command:./model", status=1).stderr
    assert not config.exists()
    (repo.path / "model").touch(0o755)
    repo.cli("setup", "--no-trial", "--model", "command:./model -m 'a b'")
    assert tomllib.loads(config.read_text()) == {"model": f"command:{repo.path}/model -m 'a b'"}


def test_a_provider_that_is_set_up_is_reached_though_a_base_url_is_set(repo, endpoint, monkeypatch):
    monkeypatch.delenv("COMMITWRIGHT_GROQ_URL")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{endpoint.url}/own")
    monkeypatch.setenv("GROQ_API_KEY", KEY)
    assert "only after `commitwright setup --provider groq`" in repo.cli("doctor", "--model", "groq:tiny").stdout
    repo.cli("setup", "--provider", "groq", "--model", "tiny", "--url", endpoint.url, "--no-trial")
    report = repo.cli("doctor").stdout
    assert (f"tiny at {endpoint.url} answers\n" in report, "from GROQ_API_KEY" in report) == (True, True)
    assert KEY not in report


def test_a_failed_trial_changes_nothing(repo, anthropic, config):
    config.write_text('model = "local"\n')
    anthropic.default = error(401, message=f"invalid x-api-key {KEY}")
    done = repo.cli("setup", "--model", "anthropic:claude-haiku-4-5", "--key-stdin", input=KEY, status=1)
    assert ("key was rejected" in done.stderr, KEY in done.stderr) == (True, False)
    assert [path.read_text() for path in config.parent.iterdir()] == ['model = "local"\n']


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("table", ["", '[providers]\ngroq = "http://a"  # ours\n', 'providers.groq = "http://a"\n'])
def test_the_rest_of_the_settings_file_is_kept(config, tmp_path, table, newline):
    before = (
        f'# Mine.\nModel = "old"  # for now\nexclude = [\n  "a/",  # plans\n]\n{table}[headers."http://a"]\nA = "b"\n'
    )
    (real := tmp_path / "dotfile").write_text(before, newline=newline)
    real.chmod(0o640)
    config.symlink_to(real)
    update_user_file({"model": 'command:a "b"', "timeout": 60, "providers": {"ollama": "http://b"}})
    after, old = real.read_bytes().decode(), tomllib.loads(before)
    urls = old.get("providers", {}) | {"ollama": "http://b"}
    assert tomllib.loads(after) == old | {"Model": 'command:a "b"', "timeout": 60, "providers": urls}
    assert set(before.split("\n")) - set(after.split(newline)) == {'Model = "old"  # for now'}
    assert ("# for now" in after, config.is_symlink(), real.stat().st_mode & 0o777) == (True, True, 0o640)


@pytest.mark.parametrize(
    ("name", "program", "flag", "value"),
    [
        ("claude-code", "claude", "--tools", ""),
        ("codex", "codex", "--sandbox", "read-only"),
        ("gemini-cli", "gemini", "--extensions", "none"),
        ("llm", "llm", "--no-log", "--no-stream"),
    ],
)
def test_an_agent_is_saved_as_a_command_without_tools(repo, tmp_path, name, program, flag, value):
    assert "not installed" in repo.cli("setup", "--provider", name, status=1).stderr
    script, log = tmp_path / "bin" / program, tmp_path / "log"
    record = f"json.dump([sys.argv, sys.stdin.read()], open({str(log)!r}, 'w'))"
    script.write_text(f"#!{sys.executable} -S\nimport json, sys\n{record}\nprint('fix: guard the empty cart')\n")
    script.chmod(0o755)
    assert "uard the empty cart" in repo.cli("setup", "--provider", name, "--model", "a b").stderr
    arguments, prompt = json.loads(log.read_text())
    assert (arguments[arguments.index(flag) + 1], arguments[-2:]) == (value, ["--model", "a b"])
    assert "average_price" in prompt
    if program == "gemini":
        (rule,) = tomllib.loads(Path(arguments[arguments.index("--policy") + 1]).read_text())["rule"]
        assert (rule["toolName"], rule["decision"]) == ("*", "deny")
    assert f"{script} is installed" in repo.cli("doctor").stdout


def test_doctor_says_how_to_start_a_server_and_shows_no_header(repo, config):
    config.write_text(f'model = "ollama:llama3.2"\n[headers."https://gateway.invalid"]\nX-Team = "{KEY}"\n')
    report = repo.cli("doctor", status=1).stdout
    assert ("`ollama serve`" in report, "gateway.invalid" in report, KEY in report) == (True, True, False)


def test_the_first_draft_mentions_setup_once_unless_it_was_asked_for(repo):
    repo.stage(NEW_READER)
    runs = [repo.cli("suggest", *flags).stderr for flags in (["--model", "none"], [], [])]
    assert ["commitwright setup" in text for text in runs] == [False, True, False]
