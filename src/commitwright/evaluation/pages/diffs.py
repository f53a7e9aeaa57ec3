"""A diff as the data that `diff.js` colours."""

from typing import Any

from commitwright.changes.diff import Change, within

_MAX_FILES = 100


def shown(change: Change, limit: int) -> dict[str, Any]:
    """About `limit` characters of redacted content. What is left out is counted, so that the page can say so."""
    whole = change[:_MAX_FILES]
    files = [
        {
            "name": f"{file.old_path} → {file.path}" if file.status == "renamed" else file.path,
            "note": ", ".join(note for note in (file.status, file.kind) if note not in ("modified", "text")),
            "added": file.additions,
            "removed": file.deletions,
            "text": cut.hunks,
            "omission": file.omission or cut.omission,
        }
        for file, cut in zip(whole, within(whole, limit), strict=True)
    ]
    return {"files": files, "more": len(change) - len(whole)}
