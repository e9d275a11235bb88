import numpy as np
import pytest

from dislocate.methods.nearest import all_pairs
from dislocate.methods.nearest.all_pairs import Bags, ChainClassifier, gram_matrix

GAMMA = 0.1


def chains(*sizes):
    generator = np.random.default_rng(0)
    return [generator.normal(size=(size, 6)).astype(np.float32) for size in sizes]


def looped(x, y):
    def summed(one, other):
        return sum(np.exp(-GAMMA * np.sum((c - d) ** 2)) for c in one for d in other)

    return summed(x, y) / np.sqrt(summed(x, x) * summed(y, y))


@pytest.mark.parametrize("block", [1, 50, 10**6])
def test_the_kernel_equals_its_definition_however_chains_fall_across_blocks(monkeypatch, block):
    monkeypatch.setattr(all_pairs, "_BLOCK", block)
    bags = chains(2, 7, 1, 4, 3)
    gram, _ = gram_matrix(Bags.of(bags), GAMMA)
    assert gram == pytest.approx(np.array([[looped(x, y) for y in bags] for x in bags]), abs=1e-5)


def test_the_margin_is_the_weighted_sum_of_normalised_kernels():
    query, *support = chains(5, 2, 3, 4)
    dual = np.float32([1, -2, 0.5])
    _, norms = gram_matrix(Bags.of(support), GAMMA)
    classifier = ChainClassifier(Bags.of(support), dual / norms, 0.25, GAMMA)
    expected = dual @ [looped(query, each) for each in support] + 0.25
    assert classifier.margin(query) == pytest.approx(expected, abs=1e-5)


def test_a_sample_of_a_huge_chain_gives_nearly_its_margin(monkeypatch):
    query, *support = chains(3000, 5, 5)
    query[1500:] += 1
    classifier = ChainClassifier(Bags.of(support), np.float32([1, 1]), 0, GAMMA)
    sampled = classifier.margin(query)
    monkeypatch.setattr(all_pairs, "LARGEST_BAG", 3000)
    assert sampled == pytest.approx(classifier.margin(query), rel=0.02)
