"""The file in which a plan is edited. It stays until its commits are made, so that no edit is lost."""

from commitwright import disk
from commitwright.git import porcelain
from commitwright.splitting.division import Division, Plan
from commitwright.splitting.plan_text import HELP, as_text, from_text
from commitwright.store import fingerprint

_MAX_MEGABYTES = 8
_NAME_CHARS = 16


class SavedPlan:
    def __init__(self, division: Division) -> None:
        """The file's name stands for the change and for how its hunks are numbered."""
        self._division, comparison = division, division.comparison
        name = fingerprint(comparison.base, comparison.tree, [(hunk.place, hunk.start) for hunk in division.hunks])
        self.path = division.repo.common_dir / "commitwright" / "plans" / f"{name[:_NAME_CHARS]}.txt"

    def read(self) -> Plan:
        return from_text(disk.read_text(self.path, _MAX_MEGABYTES), self._division)

    def edit(self, plan: Plan | None) -> Plan:
        """Without a plan, the editor opens what was saved last."""
        is_new = not self.path.exists()
        if plan:
            disk.write(self.path, f"{HELP}\n{as_text(plan, self._division)}")
        unedited = self.path.read_bytes()
        try:
            porcelain.edit(self._division.repo, self.path)
            return self.read()
        finally:
            content = self.path.read_bytes() if self.path.exists() else b""
            if not content.strip() or (is_new and content == unedited):
                self.remove()

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
