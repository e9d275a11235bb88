import numpy as np

from dislocate.profiles import profiles
from dislocate.profiles.profile import windows
from dislocate.profiles.pssm import format_pssm, parse_pssm
from dislocate.run import Run
from tests.fixtures.profiles import FAMILIES


def test_a_written_matrix_reads_back(profile_database):
    (profile,) = profiles([FAMILIES["bpti"]], Run())
    assert profile.matrix[:, 40:].any(axis=0).all()
    assert np.array_equal(parse_pssm(format_pssm(profile), profile.sequence).matrix, profile.matrix)


def test_touching_columns_and_an_infinite_weight_are_read():
    row = "    1 C   -3-10-11" + " -1" * 17 + "  100" + "   0" * 19 + "  2.51      inf\n"
    assert parse_pssm(row, "C").matrix[0].tolist() == (
        [-3, -10, -11] + [-1] * 17 + [100] + [0] * 19 + [251, 0]
    )


def test_a_window_is_zero_past_the_ends():
    rows = np.array([[1, 2], [3, 4], [5, 6]])
    assert windows(rows, [0, 2], 3).tolist() == [[0, 0, 1, 2, 3, 4], [3, 4, 5, 6, 0, 0]]
    assert windows(rows, [], 3).shape == (0, 6)
