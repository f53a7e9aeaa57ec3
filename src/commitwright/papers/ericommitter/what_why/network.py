"""A two-layer Bi-LSTM over the states of a frozen encoder."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from commitwright.models import training
from commitwright.models.hub import pretrained
from commitwright.papers.ericommitter.what_why.labels import Labelled, with_placeholders
from commitwright.papers.onednn import with_onednn

_MAX_TOKENS = 200
_HIDDEN_SIZE, _LAYERS, _CLASSES, _DROPOUT = 64, 2, 4, 0.3
_BATCH_SIZE, _LEARNING_RATE = 16, 2e-3


class FrozenEncoder:
    """A pretrained encoder that is not trained further. `cached_states` encodes each distinct text once."""

    def __init__(self, name: str) -> None:
        self.name, self._tokenizer = name, pretrained(AutoTokenizer, name)
        self._model = with_onednn(pretrained(AutoModel, name, dtype=torch.float32)).to(training.accelerator().device)
        self.width: int = self._model.config.hidden_size
        self.cached_states = cache(self.states)

    @torch.no_grad()
    def states(self, text: str) -> torch.Tensor:
        """The mean over all layers. The lower ones represent the words themselves, which matter most for this task."""
        tokens = self._tokenizer(text, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt")
        layers = self._model(**tokens.to(self._model.device), output_hidden_states=True).hidden_states
        return torch.cat(layers[1:]).mean(0)


class BiLstm(torch.nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = torch.nn.LSTM(width, _HIDDEN_SIZE, _LAYERS, batch_first=True, dropout=_DROPOUT, bidirectional=True)
        self.drop, self.head = torch.nn.Dropout(_DROPOUT), torch.nn.Linear(2 * _HIDDEN_SIZE, _CLASSES)

    def forward(self, states: list[torch.Tensor]) -> torch.Tensor:
        """Pads the batch. Packing takes several times as long on a CPU, and the lengths in a batch are similar."""
        padded = pad_sequence(states, batch_first=True)
        mask = pad_sequence([row.new_ones(len(row), 1, dtype=torch.bool) for row in states], batch_first=True)
        return torch.as_tensor(self.head(self.drop(self.lstm(padded)[0].masked_fill(~mask, -1).amax(1))))

    @torch.no_grad()
    def probabilities(self, states: torch.Tensor) -> list[float]:
        """The probability of each label, for one text."""
        return list(self.eval()([states])[0].softmax(-1).tolist())


def fit(encoder: FrozenEncoder, rows: Sequence[Labelled], epochs: int, state: Path) -> BiLstm:
    states = [
        encoder.cached_states(row.text) for row in tqdm(rows, "encoding", unit="message", mininterval=2, leave=False)
    ]
    torch.manual_seed(0)
    network = BiLstm(encoder.width)

    def loss_of(prepared: BiLstm, batch: list[int]) -> torch.Tensor:
        logits = prepared([states[row] for row in batch])
        return torch.nn.functional.cross_entropy(
            logits, torch.tensor([rows[row].label for row in batch]).to(logits.device)
        )

    batches = training.batches_by_length(list(map(len, states)), _BATCH_SIZE, epochs, 0)
    training.train(network, loss_of, batches, training.Plan(_LEARNING_RATE), state)
    return network


def save(network: BiLstm, encoder: FrozenEncoder, path: Path) -> None:
    save_file({name: weight.clone() for name, weight in network.state_dict().items()}, path, {"encoder": encoder.name})


def label_probabilities(checkpoint: Path, messages: Sequence[str]) -> list[list[float]]:
    with safe_open(checkpoint, "pt") as file:
        encoder, names = FrozenEncoder(file.metadata()["encoder"]), file.keys()
        network = BiLstm(encoder.width).to(training.accelerator().device)
        network.load_state_dict({name: file.get_tensor(name) for name in names})
    shown = tqdm(messages, "what and why", unit="message", mininterval=2)
    return [network.probabilities(encoder.states(with_placeholders(message))) for message in shown]
