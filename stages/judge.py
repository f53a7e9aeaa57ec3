"""Has a model fill in a study's rubric through the generate flow. It is no DVC stage: a study is made by hand."""

from functools import partial

from commitwright.errors import CommitwrightError
from commitwright.study.folder import named
from commitwright.study.judge import judge
from commitwright.writers.cache import CachedWriter
from flows.generate import in_shards
from stages.generate import open_replies
from stages.params import load
from stages.run import command, writer_named


def main(*arguments: str) -> None:
    if len(arguments) not in (1, 2):
        raise CommitwrightError("usage: stages/python stages.judge STUDY [MODEL]")
    folder, params = named(arguments[0]), load()
    writer = CachedWriter(writer_named(arguments[1] if arguments[1:] else params.writer.model, params), open_replies())
    workers = min(params.runtime.concurrency, writer.concurrency)
    each = partial(in_shards, f"{folder.path.name}, model-labelled", workers=workers, unit="question")
    print(folder.keep_judgement(judge(folder.study, writer, each)))


if __name__ == "__main__":
    command(main)
