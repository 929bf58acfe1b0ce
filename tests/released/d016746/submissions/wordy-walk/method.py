from harness import Graph, Problem, Provider, method
from harness.methods.prompting import NAMES_FORMAT, edge_lines, prompt
from harness.methods.replies import read_edges, read_names


@method("wordy-walk", uses_model=True, uses_data=False)
def discover(problem: Problem, provider: Provider) -> Graph:
    """Ask for a graph, then quote it in a question about the outcome."""
    names, outcome = problem.variables, problem.outcome
    edges = provider.ask(prompt(problem, "List the edges."), lambda t: read_edges(t, names)) or []
    question = prompt(problem, edge_lines(edges), f"What else causes {outcome}? {NAMES_FORMAT}")
    causes = provider.ask(question, lambda text: read_names(text, names, outcome)) or []
    edges += [(cause, outcome) for cause in causes]
    return Graph(names, [(a, b) for a, b in edges if a != b and a in names and b in names])
