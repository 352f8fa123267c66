"""DEAP's breeding alone: offspring a second from parents of about 35 nodes, selection included.

The first figure is DEAP at its fastest, with shallow copies; the stock figure is DEAP as its examples use it.
"""

import json
import random
from statistics import mean

from deap_trees import breed, primitives, random_tree
from stopwatch import best_of_three

POPULATION = 1000
BROODS = 20

if __name__ == "__main__":
    random.seed(0)  # DEAP draws from the global generator and takes no other
    known = primitives(16)
    parents = [random_tree(known) for _ in range(POPULATION)]
    for parent in parents:
        parent.fitness.values = (random.random(),)

    def work(stock):
        for _ in range(BROODS):
            children = breed(parents, known, stock)
        return children

    seconds, children = best_of_three(lambda: work(stock=False))
    stock_seconds, _ = best_of_three(lambda: work(stock=True))
    result = {
        "offspring_per_second": POPULATION * BROODS / seconds,
        "stock_offspring_per_second": POPULATION * BROODS / stock_seconds,
        "mean_nodes": mean(map(len, children)),
    }
    print(json.dumps(result))
