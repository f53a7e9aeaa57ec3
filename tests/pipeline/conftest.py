import pytest
from endpoint import Endpoint
from projects import copy_project


@pytest.fixture(scope="module")
def shared_pipeline(request, tmp_path_factory):
    with Endpoint() as server:
        pipeline = copy_project(request.config.rootpath, tmp_path_factory.mktemp("pipeline"), server.url)
        pipeline.endpoint = server
        yield pipeline
