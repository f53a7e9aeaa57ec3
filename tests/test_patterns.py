import gc
import pkgutil
import re
from importlib import import_module

import commitwright
from commitwright.patterns import lazy_regex

PACKAGES = ("changes", "cli", "conventions", "engine", "history", "settings")


def test_a_pattern_is_compiled_on_first_use_and_with_its_flags():
    assert lazy_regex("(").pattern == "("
    word = lazy_regex("[a-z]+", re.I)
    assert [word.findall("One 2 three"), word.findall("X")] == [["One", "three"], ["X"]]


def test_every_pattern_compiles():
    """A faulty one would otherwise show only when some change needs it."""
    for package in PACKAGES:
        for module in pkgutil.walk_packages([f"{commitwright.__path__[0]}/{package}"], f"commitwright.{package}."):
            import_module(module.name)
    kind = type(lazy_regex(""))
    patterns = [item for item in gc.get_objects() if type(item) is kind]
    assert len(patterns) > 200
    assert all(pattern.groups >= 0 for pattern in patterns)
