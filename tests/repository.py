"""Real git repositories for tests."""

import json
import os
import subprocess
import sys
from itertools import count

AREAS = ("parser", "router", "cache")
THINGS = "header cookie session token_bucket window cursor buffer socket locale timeout payload schema".split()  # noqa: SIM905
NEW_READER = {"src/parser.py": "def read_trailer(data):\n    return data\n"}
PERSON = "Tester <tester@example.com>"


class Repository:
    def __init__(self, path):
        self.path = path
        self._clock = count(1_700_000_000, 3600)

    @classmethod
    def create(cls, path, *options):
        path.mkdir(parents=True)
        repository = cls(path)
        repository.git("init", "-q", *options)
        return repository

    def git(self, *args, check=True, **options):
        done = subprocess.run(["git", *args], cwd=self.path, capture_output=True, text=True, **options)
        assert not (check and done.returncode), done.stderr
        return done.stdout.strip() if check else done

    def cli(self, *args, status=0, env=None, cwd=".", **options):
        """Runs the command as a user would, in a process of its own."""
        command = [sys.executable, "-P", "-m", "commitwright", *args]
        options = {"input": "", "env": {**os.environ, **(env or {})}, **options}
        done = subprocess.run(command, cwd=self.path / cwd, capture_output=True, text=True, **options)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    def suggest(self, *args, **options):
        return self.cli("suggest", *args, **options).stdout.strip()

    def described(self, *args, **options):
        return json.loads(self.suggest("--json", *args, **options))

    def stage(self, files):
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        self.git("--literal-pathspecs", "add", "-f", "--", *files)

    def append(self, files):
        """Stages text added to the end of each file."""
        paths = {name: self.path / name for name in files}
        self.stage({name: (path.read_text() if path.exists() else "") + files[name] for name, path in paths.items()})

    def commit(self, message, files, author=PERSON):
        self.stage(files)
        self.git("commit", "-q", "--no-verify", "-m", message, "--author", author)
        return self.head()

    def head(self):
        return self.git("rev-parse", "HEAD")

    def last_message(self):
        return self.git("log", "-1", "--format=%B")

    def extend(self, commits):
        """Adds many (message, files, author) commits at once. Each text is appended to its file."""
        branch = self.git("symbolic-ref", "HEAD")
        parent = self.git("rev-parse", "-q", "--verify", "HEAD", check=False).stdout.strip()
        contents, stream = {}, []
        for message, files, author in commits:
            stream.append(f"commit {branch}\ncommitter {author} {next(self._clock)} +0000\n{_data(message)}")
            if parent:
                stream.append(f"from {parent}\n")
                parent = None
            for name, text in files.items():
                if name not in contents:
                    contents[name] = (self.path / name).read_text() if (self.path / name).exists() else ""
                contents[name] += text
                stream.append(f"M 100644 inline {name}\n{_data(contents[name])}")
        self.git("fast-import", "--quiet", input="".join(stream))
        self.git("reset", "-q", "--hard")
        return self

    def grow(self, size, header="{type}({area}): {subject}", start=0, author=PERSON):
        """Adds commits whose type and area can be told from their change."""
        return self.extend(_commit(number, header, author) for number in range(start, start + size))


def _data(text):
    return f"data {len(text.encode())}\n{text}\n"


def _commit(number, header, author):
    area, thing = AREAS[number % 3], THINGS[number // 4 % len(THINGS)]
    kind, subject, name, text = [
        ("feat", f"add {thing} reader", f"src/{area}.py", f"def read_{thing}_{number}(data):\n    return data\n"),
        ("fix", f"guard against a missing {thing}", f"src/{area}.py", f"assert {thing}_{number} is not None\n"),
        ("docs", f"explain the {thing}", f"docs/{area}.md", f"The {thing} is described in part {number}.\n"),
        ("test", f"cover the {thing}", f"tests/test_{area}.py", f"def test_{thing}_{number}():\n    assert run()\n"),
    ][number % 4]
    emoji = {"feat": "✨", "fix": "🐛", "docs": "📝", "test": "✅"}[kind]
    fields = {"type": kind, "area": area, "Area": area.title(), "emoji": emoji, "number": number + 1000}
    return header.format(subject=subject, Subject=subject.capitalize(), **fields), {name: text}, author
