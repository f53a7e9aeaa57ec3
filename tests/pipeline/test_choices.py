"""What a custom run or `make repro CORPUS=...` changes in params.yaml."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from commitwright.errors import CommitwrightError
from flows.project import params
from flows.project.choices import changes_for
from stages import ablate


def test_a_model_goes_where_the_corpus_takes_its_own_from(request, monkeypatch):
    monkeypatch.chdir(request.config.rootpath)
    assert changes_for([]) == changes_for(["self"]) == []
    assert changes_for([], "tiny") == [{"writer": {"model": "tiny"}}]
    assert changes_for(["replay_large"], "tiny") == [
        {"selected": ["replay_large"]},
        {"corpora": {"replay_large": {"model": "tiny"}}},
    ]
    with pytest.raises(CommitwrightError, match="unknown corpus 'slef'; choose from self"):
        changes_for(["slef"])


def test_an_override_or_an_ablation_reaches_a_corpus_that_has_its_own_value(request, monkeypatch):
    monkeypatch.chdir(request.config.rootpath)
    assert changes_for(["mcmd_large"], "", ["writer.temperature=0.5", "writer.repeats=2", "writer.model=tiny"])[1:] == [
        {"corpora": {"mcmd_large": {"writer": {"temperature": 0.5}}}},
        {"writer": {"repeats": 2}},
        {"corpora": {"mcmd_large": {"model": "tiny"}}},
    ]
    varied = ablate._nested("writer.temperature", 0.5, params.load().corpora["mcmd_large"])
    assert varied == {"corpora": {ablate.SCRATCH: {"writer": {"temperature": 0.5}}}}


@given(st.none() | st.booleans() | st.integers() | st.lists(st.text("ab=:,# '\"")))
def test_an_override_holds_any_value(value):
    assert changes_for([], "", [f"writer.key = {json.dumps(value)}"]) == [{"writer": {"key": value}}]


@pytest.mark.parametrize("text", ["", "writer.model", "writer.model=", "=1", "writer..model=a", "selected=[self"])
def test_a_malformed_override_is_named(text):
    with pytest.raises(CommitwrightError, match="the override"):
        changes_for([], "", [text])
