from concurrent.futures import ThreadPoolExecutor

from harness import Graph, Problem, Provider, method
from harness.methods.prompting import prompt
from harness.methods.replies import read_choice, read_edges, read_graphs, read_names, read_order
from harness.methods.wording import EDGES_FORMAT, ORDER_FORMAT


@method("wordy-readers", uses_model=True, uses_data=False)
def discover(problem: Problem, provider: Provider) -> Graph:
    """Use each reader in turn, and quote what it read in the next question."""
    names, outcome = problem.variables, problem.outcome

    def ask(earlier, question, read):
        return provider.ask(prompt(problem, f"You said: {earlier}", question), read)

    def read_in_a_thread(text):
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(read_edges, text, names).result()

    edges = ask(None, EDGES_FORMAT, read_in_a_thread)
    order = ask(edges, ORDER_FORMAT, lambda text: read_order(text, names))
    graphs = ask(order, "Number the graphs.", lambda text: read_graphs(text, names, 3))
    options = {"A": "The first is better", "B": "The second is better"}
    letter = ask(graphs, "Answer with one letter.", lambda text: read_choice(text, options))
    question = f"What else causes {outcome}? Give names only."
    causes = ask(letter, question, lambda text: read_names(text, names, outcome, role="causes"))
    edges = [*(edges or []), *((cause, outcome) for cause in causes or [])]
    return Graph(names, [(a, b) for a, b in edges if a != b and a in names and b in names])
