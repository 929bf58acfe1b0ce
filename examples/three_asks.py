"""The three ready-made questions: a graph, some names and a choice. None needs a reader."""

from harness import Graph, Problem, Provider, method


@method("three-asks", uses_model=True, uses_data=False)
def discover(problem: Problem, provider: Provider) -> Graph:
    """Ask for a graph, ask again about each variable left out, and settle two-way edges."""
    # Each ask gives None if its reply could not be read, even when asked for again.
    edges = set(provider.ask_graph(problem) or [])
    joined = {name for edge in edges for name in edge}
    for name in (name for name in problem.variables if name not in joined):
        causes = provider.ask_names(problem, f"Which variables directly cause {name}?", about=name)
        edges |= {(cause, name) for cause in causes or []}
    for a, b in sorted((a, b) for a, b in edges if a < b and (b, a) in edges):
        forward, backward = f"{a} causes {b}", f"{b} causes {a}"
        if chosen := provider.ask_choice(problem, "Which is more likely?", [forward, backward]):
            edges.remove((b, a) if chosen == forward else (a, b))
    return Graph(problem.variables, edges)
