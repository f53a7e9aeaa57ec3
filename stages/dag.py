"""Prints the graph of dvc.yaml so that it fits a screen: `dvc dag` draws every edge, also those that others imply."""

import networkx  # type: ignore[import-untyped]
from dvc.repo import Repo

from flows.project import params
from flows.project.run import command


def main() -> None:
    params.load()  # its account of a mistake is clearer than DVC's
    with Repo() as project:
        names = {stage: stage.name.partition("@")[0] for stage in project.index.stages}
        graph = networkx.DiGraph()
        graph.add_nodes_from(names.values())
        graph.add_edges_from((names[before], names[after]) for after, before in project.index.graph.edges)
    reduced = networkx.transitive_reduction(graph)
    width = max(map(len, reduced))
    for stage in reduced:
        before = ", ".join(name for name in reduced if reduced.has_edge(name, stage))
        print(f"{stage:{width}} <- {before}" if before else stage)


if __name__ == "__main__":
    command(main)
