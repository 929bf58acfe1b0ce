from .classes import cpdag as cpdag
from .fairness import fidelity as fidelity
from .registry import metric as metric
from .scoring import score as score
from .structure import compare_edges as compare_edges
from .structure import score_graph as score_graph
