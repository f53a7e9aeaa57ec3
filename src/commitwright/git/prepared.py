"""The message that `git commit` would start from."""

from pathlib import Path

from commitwright.errors import CommitwrightError
from commitwright.git.flags import CommitFlags
from commitwright.git.message_file import cleanup_for, commit_encoding, decode
from commitwright.git.repo import Repo


def message_of(repo: Repo, revision: str) -> str:
    """Exactly as it was committed."""
    if (commit := repo.resolve(revision)) is None:
        raise CommitwrightError(f"there is no commit '{revision}'")
    headers, _, message = repo.start("cat-file", "commit", commit).communicate()[0].partition(b"\n\n")
    encoding = headers.partition(b"\nencoding ")[2].partition(b"\n")[0]
    return decode(message, encoding.decode(errors="replace") or "UTF-8")


def prepared_message(repo: Repo, flags: CommitFlags) -> str:
    """That of the commit being amended, or of a merge, squash, cherry-pick, revert or rebase that has stopped."""
    if flags.amend:
        return message_of(repo, "HEAD")
    paths = [path for name in ("SQUASH_MSG", "MERGE_MSG") if (path := git_path(repo, name)).is_file()]
    if not paths:
        return ""
    text = decode(b"".join(path.read_bytes() for path in paths), commit_encoding(repo))
    picked = [message_of(repo, name) for name in ("CHERRY_PICK_HEAD", "REBASE_HEAD") if repo.resolve(name)]
    return cleanup_for(repo, flags).without_notes(text, "\n".join(picked))


def git_path(repo: Repo, name: str) -> Path:
    return repo.path / repo.run("rev-parse", "--git-path", name)
