from dislocate.methods.call import Call
from dislocate.result import Template
from training.evaluation.guesses import Guess, load_run, run_names, save_run


def test_a_run_comes_back_as_it_was_saved(tmp_path):
    guesses = {
        "full": Guess(((2, 9),), (0.5,), (0.25, 0.0), 0.0, (4,), "nucleus", 0.0),
        "empty": Guess(),
    }
    save_run("esm.chains", guesses, tmp_path)
    assert run_names(tmp_path) == ["esm.chains"]
    assert load_run("esm.chains", tmp_path) == guesses


def test_a_call_is_turned_from_ranks_into_positions():
    template = Template(id="1abc_A", distance=3.5)
    call = Call([(0, 2)], [0.9, 0.1, 0.8], pair_probability={(0, 2): 0.7}, template=template)
    expected = Guess(((2, 7),), (0.7,), (0.9, 0.1, 0.8), distance=3.5)
    assert Guess.of_call(call, "ACACAAC") == expected
