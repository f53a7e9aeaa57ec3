"""Finds WordNet: nltk's own copy, or the one that Debian's packages install."""

import io
import sys
import warnings
from functools import cache
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

ADVICE = (
    "meteor and log_mnext are left out, because WordNet is missing. Run `python -m nltk.downloader wordnet`,"
    " or install Debian's wordnet-base and wordnet-sense-index."
)

_SYSTEM_FOLDER = Path("/usr/share/wordnet")
_CATEGORIES = 45


class _EnglishWordNet(WordNetCorpusReader):  # type: ignore[misc]
    def open(self, file: str) -> Any:
        # Debian leaves out this list of category names, which no metric reads.
        return (
            io.StringIO("".join(f"{n:02}\t-\t0\n" for n in range(_CATEGORIES)))
            if file == "lexnames"
            else super().open(file)
        )

    def map_wn(self, version: str = "wordnet") -> None:
        """Only other languages need the mapping, and building it takes seconds."""


def locate() -> Any | None:
    for name in ("corpora/wordnet", "corpora/wordnet.zip/wordnet/"):
        try:
            return nltk.data.find(name)
        except LookupError:
            continue
    return str(_SYSTEM_FOLDER) if (_SYSTEM_FOLDER / "data.noun").exists() else None


@cache
def load() -> Any | None:
    if (root := locate()) is None:
        return None
    if isinstance(root, str):
        nltk.data.path.append(root)  # nltk reads only below the folders on this list
    with warnings.catch_warnings(action="ignore"):  # that other languages are missing
        return _EnglishWordNet(root, None)


def install() -> None:
    """Downloads WordNet into the running environment, unless the machine has it. A failure is only reported."""
    if locate() is None and not nltk.download("wordnet", download_dir=str(Path(sys.prefix) / "nltk_data")):
        print(ADVICE, file=sys.stderr)
