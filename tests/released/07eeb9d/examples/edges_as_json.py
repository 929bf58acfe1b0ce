"""A JSON schema: the server may only write edges between the problem's own variables."""

import json

from harness import Graph, Problem, Provider, method
from harness.methods.prompting import prompt


def strict_object(**properties: dict) -> dict:
    fields = {"properties": properties, "required": list(properties)}
    return {"type": "object", **fields, "additionalProperties": False}


def read(reply: str) -> list[tuple[str, str]] | None:
    """None has the model asked once more. Not every server enforces a schema."""
    try:
        return [(str(edge["cause"]), str(edge["effect"])) for edge in json.loads(reply)["edges"]]
    except (ValueError, LookupError, TypeError):
        return None


@method("edges-as-json", uses_model=True, uses_data=False)
def discover(problem: Problem, provider: Provider) -> Graph:
    """Ask once for the whole graph, as JSON that a schema holds to the variables' names."""
    names = problem.variables
    name = {"type": "string", "enum": list(names)}
    schema = strict_object(edges={"type": "array", "items": strict_object(cause=name, effect=name)})
    form = {
        "type": "json_schema",
        "json_schema": {"name": "graph", "strict": True, "schema": schema},
    }
    question = prompt(problem, "List the direct causal relations among these variables, as JSON.")
    edges = provider.ask(question, read, response_format=form) or []
    return Graph(names, [(a, b) for a, b in edges if a != b and a in names and b in names])
