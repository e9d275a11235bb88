from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import logsumexp

from dislocate.methods.dislocate.bonding_state import AUTOMATON
from dislocate.methods.dislocate.grhcrf import Grammar, Grhcrf
from training.dislocate.grhcrf import Likelihood

AMBIGUOUS = Grammar(
    labels={"B1": "B", "B2": "B", "F": "F"},
    transitions=frozenset(product(("B1", "B2", "F"), repeat=2)) - {("B2", "B1")},
    starts=frozenset({"B1", "B2", "F"}),
    ends=frozenset({"B2", "F"}),
)
"""Several paths give one labelling."""

seeds = st.integers(0, 2**32)
labellings = st.lists(st.sampled_from(["B", "F", None]), min_size=1, max_size=5)


@st.composite
def grammars(draw):
    states = ["a", "b", "c"][: draw(st.integers(1, 3))]
    some = st.frozensets(st.sampled_from(states), min_size=1)
    moves = st.frozensets(st.sampled_from(list(product(states, states))), min_size=1)
    labels = {state: draw(st.sampled_from("BF")) for state in states}
    return Grammar(labels, draw(moves), draw(some), draw(some))


def random_model(grammar, random):
    size = len(grammar.labels)
    return Grhcrf(grammar, random.normal(size=(3, size)), random.normal(size=(size + 1, size + 1)))


def enumerate_paths(model, features, labelling):
    """The score of each path that obeys the grammar and the labels, by its labels."""
    grammar, names = model.grammar, list(model.grammar.labels)
    for path in product(range(len(names)), repeat=len(features)):
        states = [names[state] for state in path]
        labels = [grammar.labels[state] for state in states]
        if (
            states[0] in grammar.starts
            and states[-1] in grammar.ends
            and set(pairwise(states)) <= grammar.transitions
            and all(given in (None, label) for given, label in zip(labelling, labels, strict=True))
        ):
            moves = sum(model.move_weights[move] for move in pairwise([-1, *path, -1]))
            yield labels, moves + (features * model.weights[:, path].T).sum()


@given(st.sampled_from([AUTOMATON, AMBIGUOUS]) | grammars(), labellings, seeds)
def test_inference_equals_enumeration(grammar, labelling, seed):
    random = np.random.default_rng(seed)
    model, features = random_model(grammar, random), random.normal(size=(len(labelling), 3))
    clamp = grammar.clamp(labelling)
    paths = list(enumerate_paths(model, features, labelling))
    if not paths:
        for ask in model.decode, model.posteriors:
            with pytest.raises(ValueError, match="no path"):
                ask(features, clamp)
        return
    labels, scores = map(np.array, zip(*paths, strict=True))
    total = logsumexp(scores)
    assert model.expect(features, [len(features)], clamp).log_partition == pytest.approx([total])
    assert model.decode(features, clamp) == labels[scores.argmax()].tolist()
    for label, posterior in model.posteriors(features, clamp).items():
        assert posterior == pytest.approx(np.exp(scores - total) @ (labels == label))


@pytest.mark.parametrize("grammar", [AUTOMATON, AMBIGUOUS])
def test_the_loss_equals_enumeration_and_its_gradient_the_numerical_one(grammar):
    random = np.random.default_rng(0)
    chains = [list("BBF"), ["F"], ["B", None, "B", "B", None], list("BBBB")]
    features = [random.normal(size=(len(chain), 3)) for chain in chains]
    likelihood = Likelihood.of(grammar, features, chains, variance=2)
    parameters = random.normal(size=likelihood.size)
    model = likelihood.model(parameters)

    def total(rows, labelling):
        return logsumexp([score for _, score in enumerate_paths(model, rows, labelling)])

    expected = parameters @ parameters / 4 + sum(
        total(rows, [None] * len(chain)) - total(rows, chain)
        for rows, chain in zip(features, chains, strict=True)
    )
    loss, gradient = likelihood.loss(parameters)
    assert loss == pytest.approx(expected)
    numerical = approx_fprime(parameters, lambda point: likelihood.loss(point)[0], 1e-6)
    assert gradient == pytest.approx(numerical, abs=1e-4)


def test_the_ambiguous_grammar_is_so():
    model = random_model(AMBIGUOUS, np.random.default_rng(0))
    assert len(list(enumerate_paths(model, np.zeros((4, 3)), "BBBB"))) == 4


@given(st.integers(1, 40), seeds)
def test_the_automaton_bonds_an_even_number(count, seed):
    random = np.random.default_rng(seed)
    labels = random_model(AUTOMATON, random).decode(random.normal(size=(count, 3)) * 5)
    assert labels.count("B") % 2 == 0


def test_a_long_chain_clamped_against_the_evidence_stays_finite():
    model = Grhcrf(AUTOMATON, np.array([[-15.0, 15, -15, 15]]), np.zeros((5, 5)))
    clamp = AUTOMATON.clamp(["F"] * 3000 + [None] * 3001)
    bonded = model.posteriors(np.ones((6001, 1)), clamp)["B"]
    assert bonded == pytest.approx([0] * 3000 + [3000 / 3001] * 3001)


def test_fitting_recovers_a_rule():
    random = np.random.default_rng(0)
    chains = [random.permutation(list("BB" * (n % 3) + "FF")).tolist() for n in range(80)]
    features = [
        random.normal(size=(len(chain), 2), scale=0.3) + [[label == "B", 1] for label in chain]
        for chain in chains
    ]
    model = Likelihood.of(AUTOMATON, features[:50], chains[:50], variance=10).fit()
    right = [model.decode(rows) == chain for rows, chain in zip(features, chains, strict=True)]
    assert np.mean(right[50:]) >= 0.85
