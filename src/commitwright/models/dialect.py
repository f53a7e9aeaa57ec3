"""Which fields a request to one model carries: at first by the table of providers, then by what the server rejects."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from commitwright.models import openai_api
from commitwright.models.base import Request
from commitwright.models.providers import PROVIDERS, UNKNOWN_SERVER, Reasoning
from commitwright.models.routing import Route, is_of_family
from commitwright.models.sampling import RANDOMNESS_FIELDS, TOKEN_LIMIT_FIELDS

COMPLETIONS_FIELD = "prompt"
"""Only a completion has this field, so among the rejected fields it stands for that whole route."""
TEMPLATED_COMPLETIONS = "templated completions"
"""Among the rejected fields, it marks a server that has turned out to be Ollama."""

_TOKENS_TO_REASON = 4000
_NO_REASONING = Reasoning("", needs_room=False)


class Dialect:
    def __init__(self, route: Route, effort: str | None, exact: bool, file: Path | None) -> None:
        """`effort` is the user's own choice. `file` remembers the rejected fields."""
        self._model, self._effort, self._exact, self.file = route.model, effort, exact, file
        self._provider = self._like = route.provider
        if self._provider is UNKNOWN_SERVER:
            self._like = next((row for row in PROVIDERS.values() if is_of_family(route.model, row)), UNKNOWN_SERVER)
        rules = (rule for rule in self._like.reasoning if re.search(rule.models, route.model, re.I))
        self._reasoning = next(rules, _NO_REASONING)
        self._may_add_room = True
        # A provider that knows only the older name of the token limit may ignore the newer in silence.
        self._may_rename_limit = not route.prefix or "max_completion_tokens" in self._provider.token_limits
        self.rejected: set[str] = set()
        if file:
            with suppress(OSError, ValueError, TypeError):
                self.rejected.update(json.loads(file.read_bytes()))

    @property
    def is_ollama(self) -> bool:
        return self._provider is PROVIDERS["ollama"] or TEMPLATED_COMPLETIONS in self.rejected

    def completes(self, request: Request) -> bool:
        """A server with no route for completions gets their prompts as chats."""
        has_route = not self._provider.hosted and COMPLETIONS_FIELD not in self.rejected
        return request.rendering == "completion" and has_route

    def body(self, request: Request) -> dict[str, Any]:
        """An exact dialect tries a rejected setting again, since the server may have changed."""
        without = self.rejected.difference(RANDOMNESS_FIELDS if self._exact else ())
        if self.completes(request):
            return openai_api.completion_body(self._model, request, without)
        return self._chat_body(request, without, self._token_limits())

    def batch_body(self, request: Request) -> dict[str, Any]:
        """A batch cannot react to an error, so its token limit has one name: the newer, unless that was rejected."""
        return self._chat_body(request, self.rejected, {min(self._token_limits())})

    def can_do_without(self, field: str) -> bool:
        if field in TOKEN_LIMIT_FIELDS:
            return self._may_rename_limit and bool(TOKEN_LIMIT_FIELDS - self.rejected - {field})
        if field == openai_api.EFFORT_FIELD:
            return not self._effort
        return not (self._exact and field in RANDOMNESS_FIELDS)

    def give_up_room(self, request: Request, body: dict[str, Any]) -> bool:
        """Whether the body had room for reasoning, which a small context may not hold, and the next will have none."""
        has_room = any(body[name] != request.max_tokens for name in TOKEN_LIMIT_FIELDS & body.keys())
        self._may_add_room = self._provider.hosted
        return has_room and not self._may_add_room

    def reject(self, field: str) -> None:
        self.rejected.add(field)
        self._save()

    def accept(self, body: dict[str, Any]) -> None:
        if accepted := self.rejected.intersection(body) - TOKEN_LIMIT_FIELDS:
            self.rejected -= accepted
            self._save()

    def _token_limits(self) -> set[str]:
        """Never none."""
        usual = set(self._like.token_limits)
        if not self._may_rename_limit:
            return usual
        return usual - self.rejected or set(TOKEN_LIMIT_FIELDS - self.rejected) or usual

    def _chat_body(self, request: Request, rejected: set[str], limits: set[str]) -> dict[str, Any]:
        reasoning = self._reasoning_for(request)
        without = {*rejected, *TOKEN_LIMIT_FIELDS} - limits
        without.update(() if self._like.takes_store else ["store"])
        without.update(() if reasoning.takes_temperature else RANDOMNESS_FIELDS)
        needs_room = self._effort != "none" if self._effort else reasoning.needs_room
        if needs_room and self._may_add_room and request.max_tokens:
            request = replace(request, max_tokens=request.max_tokens + _TOKENS_TO_REASON)
        effort = self._effort or (None if openai_api.EFFORT_FIELD in rejected else reasoning.effort)
        return openai_api.chat_body(self._model, request, without) | (
            {openai_api.EFFORT_FIELD: effort} if effort else {}
        )

    def _reasoning_for(self, request: Request) -> Reasoning:
        """A measured run keeps its settings: it follows no rule that drops one, or that only guesses at reasoning."""
        rule = self._reasoning
        drops_a_setting = not rule.takes_temperature and (request.temperature is not None or request.top_p < 1)
        return _NO_REASONING if self._exact and (drops_a_setting or not rule.effort) else rule

    def _save(self) -> None:
        if self.file:
            with suppress(OSError):
                self.file.parent.mkdir(parents=True, exist_ok=True)
                self.file.write_text(json.dumps(sorted(self.rejected)))
