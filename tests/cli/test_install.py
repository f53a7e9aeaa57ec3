"""The base install, in an environment of its own."""

import subprocess
import sys

import pytest
from repository import NEW_READER


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_base_install_works_outside_the_checkout(project, base_environment, source):
    project.append(NEW_READER)
    python, targets = base_environment
    subprocess.run(
        [python, "-m", "pip", "install", "-q", "--force-reinstall", "--no-deps", targets[source]], check=True
    )
    done = subprocess.run(
        [python.with_name("commitwright"), "suggest"], cwd=project.path, capture_output=True, text=True
    )
    assert done.stdout.startswith("feat(parser): add read_trailer")
    subprocess.run([python.with_name("commitwright"), "eval", "-n", "2"], cwd=project.path, check=True)
    installed = subprocess.check_output([python, "-m", "pip", "list"], text=True).lower().split()
    assert not {"torch", "prefect", "dvc"} & set(installed)


@pytest.fixture(scope="module")
def base_environment(tmp_path_factory, request):
    folder, root = tmp_path_factory.mktemp("base"), request.config.rootpath
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, root], check=True)
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    python, wheel = folder / "venv/bin/python", next(folder.glob("*.whl"))
    subprocess.run([python, "-m", "pip", "install", "-q", "--no-compile", wheel], check=True)
    return python, {"wheel": wheel, "git": f"git+{root.as_uri()}"}
