"""Against the example that Debian's package carries, with the answer that its authors recorded."""

import re
from pathlib import Path

import pytest

from dislocate.profiles.pssm import parse_pssm
from dislocate.programs import execute
from dislocate.run import Run
from training.evaluation.disulfind import disulfind

EXAMPLE = Path("/usr/share/doc/disulfinder/examples/res_id_41483.blastPsiMatTmb")

pytestmark = pytest.mark.skipif(not EXAMPLE.exists(), reason="needs Debian's disulfinder")


@pytest.fixture(scope="module")
def profile():
    text = EXAMPLE.read_text()
    return parse_pssm(text, "".join(re.findall(r"^ +\d+ ([A-Z]) ", text, re.MULTILINE)))


def test_our_profile_gives_what_the_original_matrix_gives(profile, tmp_path):
    recorded = re.findall(
        r"bond\((\d+),(\d+)\)", EXAMPLE.with_suffix(".expected_result").read_text()
    )
    execute(["disulfinder", "-p", EXAMPLE, "-o", tmp_path, "-r", tmp_path / "work"])
    posteriors = (tmp_path / "work/Predictions/Bondstate/BRNN" / EXAMPLE.name).read_text().split()
    guess = disulfind(profile, Run())
    assert guess.bonds == tuple((int(a), int(b)) for a, b in recorded)
    assert guess.cysteine_probability == tuple(map(float, posteriors[1::2]))


def test_a_known_state_is_kept(profile):
    guess = disulfind(profile, Run(), [36, 46, 78, 110])
    assert (guess.bonded, len(guess.bonds)) == ({36, 46, 78, 110}, 2)
