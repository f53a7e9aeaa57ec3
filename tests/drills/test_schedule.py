"""`make serve`, driven in a browser. The tests share one project and one server, and run in order."""

import os
import re
import subprocess
import threading
from contextlib import ExitStack, contextmanager

import pytest
from endpoint import Endpoint, error
from playwright.sync_api import expect
from projects import copy_project, wait_for

from flows.ports import free_port, listens

KILLED_ABLATION = """
import os
from flows.project import editing

with editing.changed({"corpora": {"self": {"sources": [{"git": "elsewhere"}]}}}):
    os._exit(0)
"""
PATIENCE_MS = 120_000


class Served:
    def __init__(self, pipeline, page, port):
        self.pipeline, self.page, self.port, self.running = pipeline, page, port, ExitStack()

    def restart(self):
        """Gives what the server says of its schedule."""
        self.running.close()
        log = self.pipeline.path.parent / "serve.log"
        self.running.enter_context(self._server(log))
        return wait_for(lambda: re.findall(r"The Prefect UI is at .*", log.read_text())[0])

    @contextmanager
    def _server(self, log):
        options = {"cwd": self.pipeline.path, "env": {**os.environ, **self.pipeline.env}}
        with (
            log.open("w") as file,
            subprocess.Popen(["stages/python", "flows.serve"], stdout=file, **options) as server,
        ):
            try:
                yield
            finally:
                server.terminate()
        assert not listens(self.port)

    def open_deployment(self):
        self.page.goto(f"http://127.0.0.1:{self.port}/deployments")
        self.page.get_by_role("link", name="pipeline").click()

    def custom_run(self, model="", override=""):
        page = self.page
        self.open_deployment()
        page.get_by_role("button", name="Run", exact=True).click()
        page.get_by_role("menuitem", name="Custom run").click()
        self.shows("Each is KEY=VALUE")
        page.get_by_role("button", name="Select corpus").click()
        page.get_by_role("option", name="self", exact=True).click()
        page.get_by_role("textbox", name="model").fill(model)
        if override:
            page.get_by_role("button", name="Add item").click()
            page.get_by_role("textbox").last.fill(override)
        page.get_by_role("button", name="Submit").click()
        page.get_by_role("button", name="View run").click()
        page.wait_for_url("**/flow-run/**")

    def shows(self, text, tab=None):
        if tab:
            self.page.get_by_role("tab", name=tab).click()
        expect(self.page.get_by_role("main")).to_contain_text(text, timeout=PATIENCE_MS)

    def ends_as(self, state):
        def has_ended():
            self.page.reload()
            self.shows("Subflow Runs")
            return re.search("Completed|Failed|Crashed|Cancelled", self.page.inner_text("main").split("Logs")[0])

        assert wait_for(has_ended, pause=5)[0] == state

    def edit_interval(self, value, unit):
        self.open_deployment()
        self.page.get_by_role("complementary").get_by_role("button", name="Open menu").click()
        self.page.get_by_role("menuitem", name="Edit").click()
        self.page.get_by_role("textbox", name="Value").fill(value)
        self.page.get_by_role("combobox", name="Interval").click()
        self.page.get_by_role("option", name=unit).click()
        self._save_with(self.page.get_by_role("button", name="Save"))

    def toggle_schedule(self):
        self.open_deployment()
        self._save_with(self.page.get_by_role("switch", name="toggle Every"))

    def _save_with(self, control):
        """Prefect refuses a change that meets another write to its database, and its page does not try again."""

        def is_saved():
            with self.page.expect_response(lambda response: response.request.method == "PATCH") as answer:
                control.click()
            return answer.value.ok

        wait_for(is_saved)


@pytest.fixture(scope="module")
def served(request, tmp_path_factory, chromium):
    with Endpoint() as endpoint:
        pipeline, port = (
            copy_project(request.config.rootpath, tmp_path_factory.mktemp("served"), endpoint.url),
            free_port(),
        )
        light = {"corpora.self.systems": ["floor", "zero_shot"], "corpora.self.reference": "floor"}
        pipeline.configure({**light, "runtime.port": port, "runtime.every_minutes": 0.2})
        pipeline.endpoint, pipeline.params = endpoint, (pipeline.path / "params.yaml").read_text()
        pipeline.run("python", "-c", KILLED_ABLATION)
        page = chromium.new_page(viewport={"width": 1400, "height": 2400})
        page.set_default_timeout(PATIENCE_MS)
        page.route(lambda url: not url.startswith(f"http://127.0.0.1:{port}/"), lambda route: route.abort())
        served = Served(pipeline, page, port)
        with served.running:
            assert "runs now, and then every 0.2 minutes" in served.restart()
            yield served


def test_the_schedule_picks_up_new_commits(served):
    pipeline = served.pipeline
    assert wait_for(lambda: pipeline.metrics("scores") and pipeline.metrics("corpus")["read"], 600) == 20
    pipeline.source.grow(5, start=20)
    wait_for(lambda: pipeline.metrics("corpus")["read"] == 25)
    assert pipeline.metrics("corpus")["sources"][0]["commit"] == pipeline.source.head()


def test_a_pause_and_an_edit_survive_a_restart_in_the_middle_of_a_run(served):
    served.toggle_schedule()
    assert "The schedule is off" in served.restart()

    served.edit_interval("3", "Days")
    served.shows("Every 3 days")
    served.toggle_schedule()
    assert "stays as it was set in the UI" in served.restart()
    served.open_deployment()
    served.shows("Every 3 days")
    expect(served.page.get_by_role("switch", name="toggle Every")).to_be_checked()


def test_a_custom_run_shows_its_stages_their_flows_and_the_scores(served):
    served.pipeline.endpoint.requests.clear()
    served.custom_run("other", "writer.temperature=0.5")
    served.ends_as("Completed")
    assert {(asked["model"], asked["temperature"]) for asked in served.pipeline.endpoint.requests} == {("other", 0.5)}
    assert (served.pipeline.path / "params.yaml").read_text() == served.pipeline.params
    served.shows("Running stage 'resolve@self'")
    served.shows(re.compile(r"collect@self\s*Skipped"), "Task Runs")
    served.shows("generate self-zero_shot", "Subflow Runs")
    served.shows("scores-self", "Artifacts")
    served.page.get_by_text("scores-self").click()
    served.shows("subject ROUGE-L")


def test_a_failure_shows_the_stages_own_message(served):
    served.pipeline.endpoint.default = error(401)
    served.custom_run("refusing")
    served.ends_as("Failed")
    served.shows(re.compile("generate@self: .*the API key was rejected"), "Details")


def test_a_mistake_in_the_form_is_named(served):
    served.custom_run(override="writer.temprature=1")
    served.ends_as("Failed")
    served.shows("did you mean 'temperature'?", "Details")


def test_cancelling_stops_the_stage_and_puts_the_parameters_back(served, request):
    endpoint, over = served.pipeline.endpoint, threading.Event()
    request.addfinalizer(over.set)
    endpoint.requests.clear()
    endpoint.default = lambda body: over.wait() and endpoint.DROP
    served.custom_run("stalling")
    wait_for(lambda: endpoint.requests)
    served.page.reload()
    served.shows(re.compile(r"generate@self\s*Running"), "Task Runs")
    served.page.get_by_role("button", name="Open menu").first.click()
    served.page.get_by_role("menuitem", name="Cancel").click()
    served.page.get_by_role("button", name="Cancel Flow Run").click()
    served.ends_as("Cancelled")
    wait_for(lambda: (served.pipeline.path / "params.yaml").read_text() == served.pipeline.params)
    served.pipeline.dvc("status")  # which fails while a stage holds its lock
