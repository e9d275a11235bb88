import gzip
import io
from inspect import signature

import pytest

from dislocate import Refusal, Settings, predict, predict_many
from dislocate.errors import InputError, UnavailableError
from dislocate.options import Options

BPTI = "RPDFCLEPPYTGPCKARIIRYFYNAKAGLCQTFVYGGCRAKRNNFKSAEDCMRTCGGA"
FASTA = f">bpti\n{BPTI}\n"

pytestmark = pytest.mark.usefixtures("profile_database")


@pytest.mark.parametrize("function", [predict, predict_many])
def test_keywords_have_the_defaults_of_the_options(function):
    parameters = signature(function).parameters
    assert Options(**{name: parameters[name].default for name in Options.model_fields}) == Options()


def test_every_kind_of_source_gives_the_same_result(tmp_path):
    path = tmp_path / "bpti.fa.gz"
    path.write_bytes(gzip.compress(FASTA.encode()))
    sources = [FASTA, FASTA.encode("utf-16"), path, io.StringIO(FASTA), io.BytesIO(FASTA.encode())]
    first, *others = [predict(source, methods="dislocate") for source in sources]
    assert (first.id, first.sequence) == ("bpti", BPTI)
    assert others == [first] * 4
    assert "<svg" in first._repr_svg_()


def test_options_are_applied():
    result = predict(
        BPTI, methods=["dislocate"], first_residue=11, bonded=[15, 65], state_known=True
    )
    assert [(bond.a, bond.b) for bond in result.predictions[0].bonds] == [(5, 55)]


@pytest.mark.parametrize(
    ("source", "keywords", "code"),
    [
        (FASTA * 2, {}, "several_records"),
        ("AC*DE", {}, "inner_stop"),
        ("bpti.fasta", {}, "not_residues"),
        (BPTI, {"kingdom": "mineral"}, "bad_option"),
        (BPTI, {"region": (1, 99)}, "bad_region"),
        (BPTI, {"settings": Settings(max_residues=9)}, "too_long"),
    ],
    ids=range(6),
)
def test_refusals_raise(source, keywords, code):
    with pytest.raises(InputError) as caught:
        predict(source, methods="dislocate", **keywords)
    assert caught.value.code == code


def test_a_missing_method_is_never_replaced(tmp_path):
    with pytest.raises(UnavailableError, match="esm"):
        predict(BPTI, methods="esm", settings=Settings(cache_dir=tmp_path))


@pytest.mark.parametrize(
    ("source", "names"),
    [
        (f"{FASTA}>bad\nAC*DE\n{FASTA}", ["bpti", "bad", "bpti"]),
        ([BPTI, "", FASTA], ["sequence_1", "sequence_2", "bpti"]),
        ({"a": BPTI, "b": FASTA * 2, "c": FASTA}, ["a", "b", "c"]),
    ],
    ids=["text", "list", "mapping"],
)
def test_many_keep_their_order_and_report_progress(source, names):
    calls = []
    results = list(predict_many(source, methods="dislocate", progress=lambda *n: calls.append(n)))
    assert [result.id for result in results] == names
    assert [isinstance(result, Refusal) for result in results] == [False, True, False]
    assert calls == [(1, 3), (2, 3), (3, 3)]
