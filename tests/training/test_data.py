import gzip

import pytest

from dislocate.errors import InputError
from training import data
from training.data import Record


def test_a_homologue_of_the_test_group_is_left_out_of_training():
    records = [
        Record(id="in the group", sequence="C", fold=7),
        Record(id="near it", sequence="C", fold=1, near_folds=[1, 12]),
        Record(id="extra, near it", sequence="C", near_folds=[2]),
        Record(id="elsewhere", sequence="C", fold=1, near_folds=[1, 3]),
        Record(id="extra", sequence="C"),
    ]
    assert [each.id for each in data.tested(records, 2)] == ["in the group"]
    assert [each.id for each in data.trainable(records, 2)] == ["elsewhere", "extra"]
    assert [each.id for each in data.trainable(records, 2, 3)] == ["extra"]


def test_records_are_loaded(tmp_path):
    line = b'{"id": "a", "sequence": "CACAC", "bonds": [[1, 5]], "kingdom": "plant", "fold": 13}\n'
    (tmp_path / "chains.jsonl.gz").write_bytes(gzip.compress(line))
    (record,) = data.load(tmp_path, "chains")
    assert (record.cysteines, record.bonded, record.group) == ([1, 3, 5], [1, 5], 3)
    with pytest.raises(InputError, match=r"sp39\.jsonl\.gz"):
        data.load(tmp_path, "sp39")
