"""Opens a model for a run. Keys, endpoints and their settings come from the environment, never from params.yaml."""

import os

from commitwright.models import open_backend
from commitwright.models.base import Backend
from flows.project.params import Runtime
from flows.project.run import cache_folder


def backend_named(model: str, runtime: Runtime) -> Backend:
    endpoint = os.environ.get("OPENAI_BASE_URL"), os.environ.get("OPENAI_API_KEY")
    memory = cache_folder() / "endpoints"
    effort = os.environ.get("COMMITWRIGHT_REASONING_EFFORT", "").strip().lower() or None
    deadline = runtime.deadline_seconds
    return open_backend(model, *endpoint, deadline=deadline, memory=memory, exact=True, reasoning_effort=effort)
