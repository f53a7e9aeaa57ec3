"""The back end for `batch:NAME`, a model with no endpoint. Its answers reach the reply cache through batch files."""

from dataclasses import dataclass
from typing import Any

from commitwright.errors import CommitwrightError
from commitwright.models import BackendOptions, openai_api
from commitwright.models.base import PromptFormat, Reply, Request


def create(prefix: str, name: str, options: BackendOptions) -> "BatchOnlyBackend":
    if not name:
        raise CommitwrightError(f"name the model after the colon, as in {prefix}:large")
    return BatchOnlyBackend(name)


@dataclass(frozen=True)
class BatchOnlyBackend:
    model: str
    formats: tuple[PromptFormat, ...] = ("chat",)
    local: bool = False

    @property
    def identity(self) -> str:
        return f"{self.model}, through batch files"

    def probe(self) -> str:
        raise self._no_endpoint()

    def write(self, request: Request) -> Reply:
        raise self._no_endpoint()

    def batch_body(self, request: Request) -> dict[str, Any]:
        return openai_api.chat_body(self.model, request, without={"max_tokens"})

    def _no_endpoint(self) -> CommitwrightError:
        return CommitwrightError(
            f"batch:{self.model} has no endpoint, and answers only through batch files. Export the requests with"
            " `commitwright study judge STUDY --export FILE`, or in the pipeline with `make batch-export`"
        )
