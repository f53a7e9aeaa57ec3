"""Made-up commits, and untrained models that are small enough to learn them in seconds."""

from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from commitwright.engine.small_model.examples import TrainingExample

_WIDTH, _LAYERS, _HEADS, _MAX_TOKENS, _VOCABULARY = 64, 2, 2, 128, 400
_PAD, _END = "<pad>", "<end>"
_NAMES = ("parser", "index", "cache", "hook", "report", "queue", "store", "loader")
_EDITS = {
    "docs": ("docs/{}.md", "+The options are listed below.", "explain the options"),
    "fix": ("src/{}.py", "-return items[0]\n+return items[0] if items else None", "accept an empty list"),
    "test": ("tests/test_{}.py", "+assert run(limit=0) == []", "cover a limit of zero"),
}


class Commit(NamedTuple):
    diff: str
    type: str
    subject: str

    @property
    def example(self) -> TrainingExample:
        return TrainingExample(f"{self.diff}\nSubject:", f" {self.subject}\n")


COMMITS = [
    Commit(f"diff --git a/{path.format(name)} b/{path.format(name)}\n@@ -1 +1 @@\n{lines}", kind, subject)
    for name in _NAMES
    for kind, (path, lines, subject) in _EDITS.items()
]
TRAIN, HELD_BACK = COMMITS[: -len(_EDITS)], COMMITS[-len(_EDITS) :]


def build(folder: Path) -> None:
    """Writes `llama`, `bert` and `t5`. They have no dropout, since CUDA draws other random numbers than the CPU."""
    shared = {"vocab_size": _VOCABULARY, "pad_token_id": 0, "eos_token_id": 1}
    shape = shared | {
        "hidden_size": _WIDTH,
        "intermediate_size": 2 * _WIDTH,
        "num_hidden_layers": _LAYERS,
        "num_attention_heads": _HEADS,
        "max_position_embeddings": _MAX_TOKENS,
    }
    t5_shape = {"d_model": _WIDTH, "d_kv": _WIDTH // _HEADS, "d_ff": 2 * _WIDTH, "num_layers": 1, "num_heads": _HEADS}
    torch.manual_seed(0)
    networks = {
        # LoRA leaves the output layer as it is, so its weights must be large enough to make a token likely.
        "llama": transformers.LlamaForCausalLM(transformers.LlamaConfig(**shape, initializer_range=0.3)),
        "bert": transformers.BertModel(
            transformers.BertConfig(**shape, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0)
        ),
        "t5": transformers.T5ForConditionalGeneration(
            transformers.T5Config(**shared, **t5_shape, dropout_rate=0.0, decoder_start_token_id=0)
        ),
    }
    for name, network in networks.items():
        network.save_pretrained(folder / name)
        _tokenizer(marks_end=name == "t5").save_pretrained(folder / name)


def _tokenizer(marks_end: bool) -> Any:
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=_VOCABULARY,
        special_tokens=[_PAD, _END],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(["".join(commit.example) for commit in COMMITS], trainer)
    if marks_end:
        tokenizer.post_processor = processors.TemplateProcessing(single=f"$A {_END}", special_tokens=[(_END, 1)])
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token=_PAD, eos_token=_END, model_max_length=_MAX_TOKENS
    )
