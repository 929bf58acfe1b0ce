"""The benchmarks and methods of the paper, in the order of its tables."""

PAPER_BENCHMARKS = ("asia", "child", "alzheimers", "covid-respiratory", "sweden-traffic")
CLASSICAL_METHODS = ("pc", "ges", "notears", "dagma")
PAPER_METHODS = (*CLASSICAL_METHODS, "llm-pairwise", "llm-bfs", "got-cd-bfs", "got-cd")
ONE_PROMPT = "got-cd[together=true]"
"""GoT-CD with the paper's own Generate, which asks for all k candidates in one prompt."""
