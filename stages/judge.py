"""Has a model fill in a study's rubric through the generate flow. It is no DVC stage: a study is made by hand."""

from functools import partial

from commitwright.errors import CommitwrightError
from commitwright.study.folder import named
from commitwright.study.judge import judge
from flows.generate import Author, in_shards, writer_of
from stages.params import load
from stages.run import command


def main(*arguments: str) -> None:
    if len(arguments) not in (1, 2):
        raise CommitwrightError("usage: stages/python stages.judge STUDY [MODEL]")
    folder, params = named(arguments[0]), load()
    writer = writer_of(Author(arguments[1] if arguments[1:] else params.writer.model, params.runtime))
    threads = 1 if writer.local else params.runtime.concurrency
    each = partial(in_shards, f"{folder.path.name}, model-labelled", threads=threads, unit="question")
    print(folder.keep_judgement(judge(folder.study, writer, each)))


if __name__ == "__main__":
    command(main)
