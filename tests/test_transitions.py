import copy
import random
from itertools import combinations, product

import numpy as np

from bist_conj.configurations import Configurations, feature_columns
from bist_conj.oracle import Oracle
from bist_conj.transitions import (
    LEFT,
    NOTHING,
    RIGHT,
    SHIFT,
    Configuration,
    from_conll_heads,
    is_derivable,
)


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
    states, missing = Configurations(np.array([0, 8])), 8  # 0 <- 1 <- 2 -> 3 -> 4, and 5 <- 6
    for move in (SHIFT, LEFT, SHIFT, LEFT, SHIFT, SHIFT, SHIFT, RIGHT, RIGHT, SHIFT, LEFT):
        states.apply(np.array([move]), np.array([0]))

    def features(depth, *kinds):
        return states.features(depth, feature_columns(depth, *kinds))[0].tolist()

    assert features(3, True, True, False) == [missing] * 6 + [2, 0, 4] + [6, 5]
    assert features(1, False, False, True) == [1, 3, 5]
    assert features(2, True, False, False) == [missing, 2, 6]


def described(state, start, missing):
    """s1, s0 and b0, each with its outermost descendants and children, read off the arcs."""
    words = []
    for item in [None, None, *state.stack][-2:] + [state.front]:
        if item is None:
            words += [missing] * 5
            continue
        children = [word for word, head in enumerate(state.heads) if head == item]
        subtree = [item]
        for head in subtree:
            subtree += [word for word, its in enumerate(state.heads) if its == head]
        left = min((start + word for word in children if word < item), default=missing)
        right = max((start + word for word in children if word > item), default=missing)
        words += [start + item, start + min(subtree), start + max(subtree), left, right]
    return words[:12] + words[13:14]


def test_a_batch_steps_as_its_sentences_do_alone():
    chance, lengths = random.Random(3), [1, 9, 0, 2, 14, 5, 9]
    starts = np.cumsum([0, *(length + 1 for length in lengths)])
    for _ in range(20):
        batch, alone = Configurations(starts), [Configuration(length) for length in lengths]
        while active := [n for n, state in enumerate(alone) if not state.finished]:
            assert batch.sentences.tolist() == active
            assert list(zip(*batch.legal())) == [alone[n].legal() for n in active]
            features = batch.features(2, feature_columns(2, True, True, True))
            assert features.tolist() == [described(alone[n], starts[n], starts[-1]) for n in active]
            for n, arc in zip(active, batch.right_arcs().tolist()):
                top = [starts[n] + word for word in alone[n].stack[-2:]]
                assert arc == (top if len(top) == 2 else [NOTHING] * 2)
            moves = [chance.choices(range(3), alone[n].legal())[0] for n in active]
            batch.apply(np.array(moves), np.array(moves))
            for n, move in zip(active, moves):
                alone[n].apply(move)
        for state, (heads, labels) in zip(alone, batch.trees(), strict=True):
            assert from_conll_heads(heads) == state.heads
            assert labels == [LEFT if h > word else RIGHT for word, h in enumerate(state.heads)]
