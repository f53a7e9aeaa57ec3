"""Draws several continuations of one prompt. Those that have been alike so far are computed once."""

from collections.abc import Callable, Sequence

import numpy as np

from commitwright.writers.base import Request
from commitwright.writers.local.network import Floats, Network

Tokens = tuple[int, ...]

_NEGLIGIBLE = 12
"""Leaving out the tokens whose log-probability is this far below the best spares sorting the whole vocabulary."""

_DEFAULT_CAP = 256


def cap_of(request: Request) -> int:
    return request.max_tokens or _DEFAULT_CAP


def continuations(
    network: Network, prompt: Sequence[int], request: Request, seed: int, is_done: Callable[[Tokens], bool]
) -> list[Tokens]:
    """The reply, then the others that the request asks for."""
    chance, temperatures = np.random.default_rng(seed), (request.temperature or 0.0, *request.others)
    logits, step = network.read(prompt)
    drawn: list[Tokens] = [() for _ in temperatures]
    rows: dict[Tokens, int] = {(): 0}
    for length in range(1, cap_of(request) + 1):
        drawn = [
            (*tokens, _draw(logits[rows[tokens]], temperature, request.top_p, chance)) if tokens in rows else tokens
            for tokens, temperature in zip(drawn, temperatures, strict=True)
        ]
        going = [tokens for tokens in dict.fromkeys(drawn) if len(tokens) == length and not is_done(tokens)]
        if not going or length == cap_of(request):
            break
        logits = step([rows[tokens[:-1]] for tokens in going], [tokens[-1] for tokens in going])
        rows = {tokens: row for row, tokens in enumerate(going)}
    return drawn


def _draw(logits: Floats, temperature: float, top_p: float, chance: np.random.Generator) -> int:
    if not temperature:
        return int(logits.argmax())
    scaled = (logits - logits.max()) / temperature
    (likely,) = np.nonzero(scaled > -_NEGLIGIBLE)
    likely = likely[np.argsort(-scaled[likely])]
    mass = np.cumsum(np.exp(scaled[likely]))
    nucleus = mass[np.searchsorted(mass, top_p * mass[-1])]
    return int(likely[np.searchsorted(mass, np.float32(chance.random()) * nucleus)])
