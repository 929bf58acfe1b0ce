"""`harness audit`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from harness.cli import options as o
from harness.cli.output import JsonFlag, plain, print_json, spare, split_names
from harness.cli.own_model import own_model
from harness.errors import CheckFailed


def audit(
    data: o.Data,
    protected: Annotated[str, o.text("S", "The protected attribute.")],
    outcome: Annotated[str, o.text("Y", "The outcome, or a model's predictions.")],
    graph: Annotated[Path | None, o.text("FILE", "An edge CSV, DOT, GraphML or dagitty.")] = None,
    method: Annotated[str | None, o.text("NAME", "Discover the graph with this method.")] = None,
    confounders: Annotated[str | None, o.text("A,B", "Columns that cause S.")] = None,
    after_outcome: Annotated[str | None, o.text("C,D", "Columns that Y causes.")] = None,
    legitimate: Annotated[str | None, o.text("A,B", "Mediators that you accept.")] = None,
    forbid: Annotated[str | None, o.text("'A->B,...'", "Edges to take out of the graph.")] = None,
    require: Annotated[str | None, o.text("'A->B,...'", "Edges to put into the graph.")] = None,
    reference_group: Annotated[str | None, o.text("NAME", "By default, the largest.")] = None,
    tolerance: Annotated[float, Option(metavar="T", help="In standard deviations of Y.")] = 0.1,
    bootstrap: Annotated[
        int | None, o.text("N", "Reruns of discovery; 50 on a small table.")
    ] = None,
    gate: Annotated[bool, Option("--gate", help="Exit 1 unless within tolerance.")] = False,
    html: Annotated[Path | None, o.text("FILE", "Also write a page for a reviewer.")] = None,
    categorical: o.Categorical = None,
    ignore: o.Ignore = None,
    variables: o.Variables = None,
    domain: o.Domain = "",
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    api_key_env: o.ApiKeyEnv = None,
    cassettes: o.Cassettes = None,
    offline: o.Offline = False,
    max_cost: o.MaxCost = None,
    max_calls: o.MaxCalls = None,
    prices: o.Prices = None,
    engine: o.Engine = "fast",
    seed: o.Seed = 0,
    json: JsonFlag = False,
) -> None:
    """Give a verdict on the effect of a protected attribute on an outcome, in your own table."""
    from harness import audit as auditing
    from harness.data import write_atomic

    if html:
        spare(html, data, graph, variables)
    with own_model(
        *(method, model, data, cassettes, seed, offline),
        base_url=base_url,
        api_key_env=api_key_env,
        max_cost=max_cost,
        max_calls=max_calls,
        prices=prices,
    ) as provider:
        report = auditing.audit(
            data,
            protected,
            outcome,
            graph=graph,
            method=method,
            confounders=split_names(confounders),
            after_outcome=split_names(after_outcome),
            legitimate=split_names(legitimate),
            forbid=split_names(forbid),
            require=split_names(require),
            reference_group=reference_group,
            tolerance=tolerance,
            bootstrap=bootstrap,
            categorical=split_names(categorical),
            ignore=split_names(ignore),
            variables=variables,
            domain=domain,
            provider=provider,
            engine=engine,  # type: ignore[arg-type]
            seed=seed,
        )
    if json:
        print_json(report)
    else:
        print(plain(auditing.audit_text(report)))
    if html:
        write_atomic(html, auditing.audit_page(report))
    if gate and report["verdict"] != "within-tolerance":
        raise CheckFailed(f"The gate passes only within-tolerance; this is {report['verdict']}.")
