import copy
import random
from itertools import combinations, product

from bist_conj.oracle import Oracle
from bist_conj.transitions import LEFT, NOTHING, RIGHT, SHIFT, Configuration, is_derivable


def random_projective(length, chance):
    heads = [None] * length

    def grow(start, end, head, single):
        while start < end:
            stop = end if single else chance.randint(start + 1, end)
            word = chance.randrange(start, stop)
            heads[word] = head
            grow(start, word, word, False)
            grow(word + 1, stop, word, False)
            start = stop

    grow(0, length, length, True)
    return heads


def legal_moves(state):
    return [move for move in (SHIFT, LEFT, RIGHT) if state.legal()[move]]


def test_any_path_of_free_transitions_rebuilds_the_tree():
    chance = random.Random(0)
    for _ in range(500):
        heads = random_projective(chance.randint(1, 25), chance)
        state, oracle = Configuration(len(heads)), Oracle(heads)
        while not state.finished:
            state.apply(
                chance.choice([m for m, cost in enumerate(oracle.costs(state)) if cost == 0])
            )
        assert state.heads == heads


def test_costs_equal_exhaustive_search_in_every_reachable_state():
    def fewest_errors(state, heads, oracle):
        if state.finished:
            assert state.heads.count(len(heads)) == 1
            return sum(a != b for a, b in zip(state.heads, heads))
        errors = {}
        for move in legal_moves(state):
            following = copy.deepcopy(state)
            following.apply(move)
            errors[move] = fewest_errors(following, heads, oracle)
        best = min(errors.values())
        assert oracle.costs(state) == tuple(
            errors[m] - best if m in errors else None for m in range(3)
        )
        return best

    chance = random.Random(1)
    for heads in sorted(
        {tuple(random_projective(chance.randint(1, 5), chance)) for _ in range(150)}
    ):
        assert fewest_errors(Configuration(len(heads)), heads, Oracle(heads)) == 0


def test_derivable_means_a_projective_tree_with_one_root():
    for heads in product(range(5), repeat=4):
        reached = {4}
        for _ in heads:
            reached |= {word for word, head in enumerate(heads) if head in reached}
        arcs = sorted(sorted(arc) for arc in enumerate(heads))
        crossing = any(a < c < b < d for (a, b), (c, d) in combinations(arcs, 2))
        assert is_derivable(heads) == (len(reached) == 5 and heads.count(4) == 1 and not crossing)


def test_feature_words():
    state = Configuration(7)  # 0 <- 1 <- 2 -> 3 -> 4, and 5 <- 6
    for move in (SHIFT, LEFT, SHIFT, LEFT, SHIFT, SHIFT, SHIFT, RIGHT, RIGHT, SHIFT, LEFT):
        state.apply(move)
    assert state.features(3, True, True, False) == [NOTHING] * 6 + [2, 0, 4] + [6, 5]
    assert state.features(1, False, False, True) == [1, 3, 5]
    assert state.features(2, True, False, False) == [NOTHING, 2, 6]
