"""`harness discover`."""

from pathlib import Path
from typing import Annotated

from harness.cli import options as o
from harness.cli.output import JsonFlag, note_all, plain, print_json, spare, split_names
from harness.cli.own_model import own_model


def discover(
    data: o.Data,
    method: Annotated[str, o.text("NAME", "A method's name or file; see `harness list`.")],
    variables: o.Variables = None,
    domain: o.Domain = "",
    protected: Annotated[str | None, o.text("S", "The protected attribute, if needed.")] = None,
    outcome: Annotated[str | None, o.text("Y", "The outcome, if needed.")] = None,
    categorical: o.Categorical = None,
    ignore: o.Ignore = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    api_key_env: o.ApiKeyEnv = None,
    cassettes: o.Cassettes = None,
    offline: o.Offline = False,
    concurrency: o.Concurrency = 4,
    max_cost: o.MaxCost = None,
    max_calls: o.MaxCalls = None,
    prices: o.Prices = None,
    temperature: o.Temperature = None,
    max_tokens: o.MaxTokens = None,
    token_field: o.TokenField = None,
    engine: o.Engine = "fast",
    seed: o.Seed = 0,
    out: Annotated[
        Path | None, o.text("FILE", "A .csv, .dot, .graphml, .dagitty or .json.")
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Find a causal graph in your own table."""
    from harness import runs
    from harness.data.graph_files.formats import graph_json, graph_writer, write_graph

    if out:
        graph_writer(out)  # A wrong ending is refused before any money is spent.
        spare(out, data, variables)
    with own_model(
        *(method, model, data, cassettes, seed, offline),
        base_url=base_url,
        api_key_env=api_key_env,
        concurrency=concurrency,
        max_cost=max_cost,
        max_calls=max_calls,
        prices=prices,
        temperature=temperature,
        max_tokens=max_tokens,
        token_field=token_field,
    ) as provider:
        graph = runs.discover(
            data,
            method,
            variables=variables,
            domain=domain,
            protected=protected,
            outcome=outcome,
            categorical=split_names(categorical),
            ignore=split_names(ignore),
            provider=provider,
            engine=engine,  # type: ignore[arg-type]
            seed=seed,
        )
    if out:
        write_graph(graph, out)
    note_all([f"Warning: {warning}" for warning in graph.warnings])
    if json:
        return print_json(graph_json(graph))
    lines = [*map(" -> ".join, graph.edges), *map(" -- ".join, graph.undirected)]
    return print(plain("\n".join(lines)) or "No edges were found.")
