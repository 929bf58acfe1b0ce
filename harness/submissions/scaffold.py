"""A new method's first file."""

from pathlib import Path

from harness.errors import InputError
from harness.methods.loading import CEILING_NAME, METHOD_NAME, built_in_names
from harness.storage.atomic import write_atomic

SUBMISSIONS = Path("submissions")

_BANK = '''\
from harness import Graph, Problem, Provider, method
from harness.methods import pair_odds, search_with_prior


@method("{name}", uses_model="bank", uses_knowledge=True)
def discover(problem: Problem, provider: Provider) -> Graph:
    """Search the data, with the model's odds about each pair as a prior."""
    # odds.loc[a, b] is the model's log-odds that a directly causes b. They are already recorded.
    odds = pair_odds(problem, provider)
    return search_with_prior(problem, odds)
'''
_CLASSICAL = '''\
from itertools import combinations

from harness import Graph, Problem, Provider, method


@method("{name}")
def discover(problem: Problem, provider: Provider | None = None) -> Graph:
    """Join strongly correlated columns, from the narrower to the wider."""
    strength, spread = problem.data.corr().abs(), problem.data.std().round(3)
    order = sorted(problem.variables, key=lambda name: (spread[name], name))
    edges = [pair for pair in combinations(order, 2) if strength.loc[pair] > 0.5]
    return Graph(problem.variables, edges)
'''
_LLM = '''\
from harness import Graph, Problem, Provider, method


@method("{name}", uses_model=True, uses_data=False)
def discover(problem: Problem, provider: Provider) -> Graph:
    """Ask once for the whole graph."""
    # None stands for a reply that failed. `ask_names` and `ask_choice` put other kinds of question.
    edges = provider.ask_graph(problem, "List the direct causal relations among these variables.")
    return Graph(problem.variables, edges or [])
'''


def new_method(name: str, *, llm: bool = False, data_only: bool = False) -> Path:
    """Write a working method to `submissions/NAME/method.py`, and return that path.

    It joins the data with a model's bank. With `llm` it puts a question of its own to a model,
    and with `data_only` it asks none.

    >>> new_method("my-method", llm=True)  # doctest: +SKIP
    PosixPath('submissions/my-method/method.py')
    """
    if llm and data_only:
        raise InputError("A method cannot start as both `llm` and `data_only`; give one of them.")
    if not METHOD_NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot name a method; use a-z, digits and hyphens.")
    if name in (*built_in_names(), CEILING_NAME):
        raise InputError(f"{name} is a built-in method; choose another name.")
    path = SUBMISSIONS / name / "method.py"
    if path.exists():
        raise InputError(f"{path} exists already; edit it, or choose another name.")
    template = _LLM if llm else _CLASSICAL if data_only else _BANK
    write_atomic(path, template.format(name=name))
    return path
