"""Samples several continuations of one prompt. Sequences that are equal so far are computed once."""

from collections.abc import Callable, Sequence

import numpy as np

from commitwright.models.base import Request
from commitwright.models.local.network import Floats, Network

Tokens = tuple[int, ...]

_NEGLIGIBLE_LOG_PROB_GAP = 12
"""Leaving out the tokens whose log-probability is this far below the best spares sorting the whole vocabulary."""

_DEFAULT_TOKEN_LIMIT = 256


def token_limit(request: Request) -> int:
    return request.max_tokens or _DEFAULT_TOKEN_LIMIT


def continuations(
    network: Network, prompt: Sequence[int], request: Request, seed: int, is_done: Callable[[Tokens], bool]
) -> list[Tokens]:
    """The reply, then the extra samples that the request asks for."""
    rng, temperatures = np.random.default_rng(seed), (request.temperature or 0.0, *request.others)
    logits, step = network.prefill(prompt)
    sequences: list[Tokens] = [() for _ in temperatures]
    rows: dict[Tokens, int] = {(): 0}
    for length in range(1, token_limit(request) + 1):
        sequences = [
            (*tokens, _sample_token(logits[rows[tokens]], temperature, request.top_p, rng))
            if tokens in rows
            else tokens
            for tokens, temperature in zip(sequences, temperatures, strict=True)
        ]
        unfinished = [tokens for tokens in dict.fromkeys(sequences) if len(tokens) == length and not is_done(tokens)]
        if not unfinished or length == token_limit(request):
            break
        logits = step([rows[tokens[:-1]] for tokens in unfinished], [tokens[-1] for tokens in unfinished])
        rows = {tokens: row for row, tokens in enumerate(unfinished)}
    return sequences


def _sample_token(logits: Floats, temperature: float, top_p: float, rng: np.random.Generator) -> int:
    if not temperature:
        return int(logits.argmax())
    scaled = (logits - logits.max()) / temperature
    (likely,) = np.nonzero(scaled > -_NEGLIGIBLE_LOG_PROB_GAP)
    likely = likely[np.argsort(-scaled[likely])]
    mass = np.cumsum(np.exp(scaled[likely]))
    nucleus = mass[np.searchsorted(mass, top_p * mass[-1])]
    return int(likely[np.searchsorted(mass, np.float32(rng.random()) * nucleus)])
