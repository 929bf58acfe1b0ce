from harness import Graph, method, runs


def test_an_estimate_says_when_a_method_read_no_reply():
    @method("picky", uses_model=True)
    def picky(problem, provider):
        for root in provider.ask("Roots?", lambda reply: None) or []:
            provider.ask(f"Effects of {root}?", str)
        return Graph(problem.variables)

    selection = runs.Selection(benchmarks="asia", methods=[picky, "got-cd"])
    estimate = runs.estimate(selection, model="any")
    [warning] = estimate.warnings
    assert warning.startswith("picky could read none of the simulated replies")
    assert warning in str(estimate)
