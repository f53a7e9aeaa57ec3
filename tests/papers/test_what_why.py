"""The what/why experiment, on labels with too little to train or test on."""

import pytest

from commitwright.errors import CommitwrightError
from commitwright.papers.ericommitter.what_why.experiment import train_and_score
from commitwright.papers.ericommitter.what_why.labels import FILES

GOOD, BAD = "0,Close the socket because it leaks", "1,Polish"


def experiment(folder, *rows):
    for name in FILES:
        (folder / name).write_text("\n".join(["label,new_message1,repo_id", *rows]))
    return train_and_score(folder, "sentence-transformers/all-MiniLM-L6-v2", 1, folder, folder / "model.safetensors")


def test_a_split_whose_messages_were_all_seen_is_empty(tmp_path):
    report = experiment(tmp_path, f"{GOOD},a", f"{BAD},a", f"{GOOD},b", f"{BAD},b")
    assert report.pop("test")["n"] == 4
    assert report == {"valid": {}, "test_without_repeats": {}, "one_project_out": {}}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ((f"{GOOD},a", f"{GOOD},b"), "train.csv answers 'why' alike"),
        ((f"{GOOD},a", f"{BAD},a", f"{GOOD},b"), "labelled_messages.csv, without the project 'a', answers 'why' alike"),
    ],
)
def test_labels_with_one_answer_are_refused_before_training(tmp_path, rows, cause):
    with pytest.raises(CommitwrightError, match=cause):
        experiment(tmp_path, *rows)
    assert not (tmp_path / "model.safetensors").exists()
