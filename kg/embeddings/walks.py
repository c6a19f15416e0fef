"""DeepWalk (Perozzi et al., 2014) and node2vec (Grover and Leskovec, 2016) on torch-geometric."""

import warnings

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from kg.concepts import Catalog
from kg.runtime.progress import track

# Importing PyG makes torch warn about PyG's own use of torch.jit, which users can do nothing about.
with warnings.catch_warnings(action="ignore", category=FutureWarning):
    from torch_geometric.nn import MetaPath2Vec

EDGE = ("concept", "linked", "concept")
# (p, q): a low q sends node2vec's walks outwards, across menus, dialogs and their options.
BIASES = {"deepwalk": (1.0, 1.0), "node2vec": (2.0, 0.5)}
WALK_LENGTH, WINDOW, WALKS_PER_NODE, EPOCHS = 10, 4, 2, 6


class RandomWalkEmbedding(MetaPath2Vec):  # type: ignore[misc]
    """MetaPath2Vec over one edge type is DeepWalk; biasing its steps makes it node2vec.

    PyG's own Node2Vec needs a compiled extra that has no wheels.

    Args:
        edges: [2, E], with both directions of each edge, and at least one edge from every node.
        p: a step back to the previous node has weight 1 / p.
        q: a step to a node that is not beside the previous one has weight 1 / q.
    """

    def __init__(self, edges: Tensor, nodes: int, dimensions: int, p: float = 1, q: float = 1) -> None:
        super().__init__(
            {EDGE: edges},
            dimensions,
            [EDGE],
            WALK_LENGTH,
            WINDOW,
            WALKS_PER_NODE,
            num_nodes_dict={"concept": nodes},
            sparse=True,
        )
        self.nodes, self.p, self.q = nodes, p, q
        self.edge_keys = (edges[0] * nodes + edges[1]).sort().values

    def reset_parameters(self) -> None:
        # The default, N(0, 1), is too loud for a few epochs to overcome.
        torch.nn.init.normal_(self.embedding.weight, std=0.1)

    def step(self, previous: Tensor, current: Tensor) -> Tensor:
        """One second-order step for each walk, by rejection sampling."""
        following = torch.empty_like(current)
        waiting = torch.arange(len(current))
        while len(waiting):
            proposed = self._uniform_step(current[waiting])
            keys = previous[waiting] * self.nodes + proposed
            found = torch.searchsorted(self.edge_keys, keys).clamp(max=len(self.edge_keys) - 1)
            weight = torch.where(self.edge_keys[found] == keys, 1.0, 1 / self.q)
            weight[proposed == previous[waiting]] = 1 / self.p
            following[waiting] = proposed
            waiting = waiting[torch.rand(len(waiting)) * max(1, 1 / self.p, 1 / self.q) >= weight]
        return following

    def _uniform_step(self, current: Tensor) -> Tensor:
        offsets = (torch.rand(len(current)) * self.rowcount_dict[EDGE][current]).long()
        neighbours: Tensor = self.col_dict[EDGE][self.rowptr_dict[EDGE][current] + offsets]
        return neighbours

    def _pos_sample(self, batch: Tensor) -> Tensor:
        start = batch.repeat(self.walks_per_node)
        walk = [start, self._uniform_step(start)]
        while len(walk) <= self.walk_length:
            walk.append(self.step(walk[-2], walk[-1]))
        return torch.stack(walk, dim=1).unfold(1, self.context_size, 1).reshape(-1, self.context_size)


def embed_catalog(catalog: Catalog, method: str, dimensions: int = 300, seed: int = 0) -> NDArray[np.float32]:
    """One row for each concept, in the catalog's order."""
    position = catalog.positions
    pairs = {(position[each.name], position[target]) for each in catalog for _, target in each.links()}
    pairs |= {(target, source) for source, target in pairs}
    pairs |= {(node, node) for node in set(range(len(catalog))) - {source for source, _ in pairs}}
    torch.manual_seed(seed)
    model = RandomWalkEmbedding(torch.tensor(sorted(pairs)).T, len(catalog), dimensions, *BIASES[method])
    optimiser: torch.optim.Optimizer = torch.optim.SparseAdam(model.parameters(), lr=0.01)
    for _ in track(range(EPOCHS), method):
        for positive, negative in model.loader(batch_size=128, shuffle=True):
            optimiser.zero_grad()
            model.loss(positive, negative).backward()
            optimiser.step()
    vectors: NDArray[np.float32] = model("concept").detach().numpy()
    return vectors
