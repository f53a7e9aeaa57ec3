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

from commitwright import training
from commitwright.classify.what_why.labels import Labelled, with_placeholders
from commitwright.hub import pretrained

_MAX_TOKENS, _HIDDEN, _CLASSES, _BATCH, _RATE = 200, 64, 4, 16, 2e-3


class Reader:
    """The frozen encoder. It reads each distinct text once."""

    def __init__(self, name: str) -> None:
        self.name, self._tokenizer = name, pretrained(AutoTokenizer, name)
        self._model = pretrained(AutoModel, name, dtype=torch.float32).to(training.accelerator().device)
        self.width: int = self._model.config.hidden_size
        self.known = cache(self.states)

    @torch.no_grad()
    def states(self, text: str) -> torch.Tensor:
        """The mean of all its layers: the lower ones keep the words themselves, which tell most here."""
        tokens = self._tokenizer(text, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt")
        layers = self._model(**tokens.to(self._model.device), output_hidden_states=True).hidden_states
        return torch.cat(layers[1:]).mean(0)


class BiLstm(torch.nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = torch.nn.LSTM(width, _HIDDEN, 2, batch_first=True, dropout=0.3, bidirectional=True)
        self.drop, self.head = torch.nn.Dropout(0.3), torch.nn.Linear(2 * _HIDDEN, _CLASSES)

    def forward(self, states: list[torch.Tensor]) -> torch.Tensor:
        """Padded, since a packed batch takes several times as long on a CPU, and a batch's lengths are alike."""
        padded = pad_sequence(states, batch_first=True)
        real = pad_sequence([row.new_ones(len(row), 1, dtype=torch.bool) for row in states], batch_first=True)
        return torch.as_tensor(self.head(self.drop(self.lstm(padded)[0].masked_fill(~real, -1).amax(1))))

    @torch.no_grad()
    def chances(self, states: torch.Tensor) -> list[float]:
        """Of each label, for one text."""
        return list(self.eval()([states])[0].softmax(-1).tolist())


def fit(reader: Reader, rows: Sequence[Labelled], epochs: int, state: Path) -> BiLstm:
    states = [reader.known(row.text) for row in tqdm(rows, "encoding", unit="message", mininterval=2, leave=False)]
    torch.manual_seed(0)
    network = BiLstm(reader.width)

    def loss_of(prepared: BiLstm, batch: list[int]) -> torch.Tensor:
        logits = prepared([states[row] for row in batch])
        return torch.nn.functional.cross_entropy(
            logits, torch.tensor([rows[row].label for row in batch]).to(logits.device)
        )

    batches = training.by_length(list(map(len, states)), _BATCH, epochs, 0)
    training.descend(network, loss_of, batches, training.Plan(_RATE), state)
    return network


def save(network: BiLstm, reader: Reader, path: Path) -> None:
    save_file({name: weight.clone() for name, weight in network.state_dict().items()}, path, {"encoder": reader.name})


def label_chances(checkpoint: Path, messages: Sequence[str]) -> list[list[float]]:
    with safe_open(checkpoint, "pt") as file:
        reader, names = Reader(file.metadata()["encoder"]), file.keys()
        network = BiLstm(reader.width).to(training.accelerator().device)
        network.load_state_dict({name: file.get_tensor(name) for name in names})
    shown = tqdm(messages, "what and why", unit="message", mininterval=2)
    return [network.chances(reader.states(with_placeholders(message))) for message in shown]
