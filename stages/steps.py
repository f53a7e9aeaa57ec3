"""Runs several modules as one stage, in one process: `stages.steps CORPUS MODULE[:ARGUMENT]...`

DVC cannot leave a stage out for one corpus. So work that only some corpora need shares a stage with related work.
"""

from importlib import import_module

from flows.project.run import Run, stage


def main(run: Run, *steps: str) -> None:
    for step in steps:
        module, *arguments = step.split(":")
        import_module(f"stages.{module}").main(run, *arguments)


if __name__ == "__main__":
    stage(main)
