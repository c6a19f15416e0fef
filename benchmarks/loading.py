"""`kg load` beside a bare UNWIND of the same rows."""

from functools import partial
from statistics import median

import neo4j

from benchmarks.timing import Figures, seconds
from kg.graph import Graph
from kg.loading import load_pack
from kg.pack import read_pack
from kg.sources.writing import STORED_FIELDS

# The limit's own queries, on its own nodes: they are no part of the product.
KEY = "CREATE CONSTRAINT FOR (n:Bare) REQUIRE n.key IS UNIQUE"
NODES = "UNWIND $rows AS row CREATE (n:Bare) SET n = row"
LINKS = "UNWIND $rows AS row MATCH (a:Bare {key: row[0]}), (b:Bare {key: row[1]}) CREATE (a)-[:LINK]->(b)"


def measure(graph: Graph) -> Figures:
    """Both sides write the Photoshop pack's concepts and links into a warm server, in turns, five times over."""
    ours, bare = [], []
    with neo4j.GraphDatabase.driver(
        graph.login.uri, auth=(graph.login.username, graph.login.password), telemetry_disabled=True
    ) as driver:
        driver.execute_query(KEY)
        for copy in "abcde":
            pack = read_pack("photoshop", copy)
            ours.append(seconds(partial(load_pack, graph, pack)))
            nodes = [
                {"key": copy + each.name} | {name: getattr(each, name) for name in ("name", *STORED_FIELDS)}
                for each in pack.catalog
            ]
            links = [[copy + each.name, copy + target] for each in pack.catalog for _, target in each.links()]
            writes = [partial(driver.execute_query, text, rows=rows) for text, rows in ((NODES, nodes), (LINKS, links))]
            bare.append(sum(map(seconds, writes)))
    return {"write": median(ours), "bare_write": median(bare)}
