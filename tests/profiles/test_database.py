import gzip
import shutil
import subprocess
import sys

import pytest

from dislocate.errors import InputError, UnavailableError
from dislocate.profiles import building, database, profiles, sources
from dislocate.programs import execute, find
from dislocate.run import Run
from dislocate.settings import Settings
from tests.fixtures.profiles import FAMILIES


@pytest.fixture
def settings(tmp_path):
    return Settings(cache_dir=tmp_path / "cache")


def digest(settings):
    return database.version(settings).split()[-1]


def blast_database(fasta, name):
    name.parent.mkdir(parents=True, exist_ok=True)
    execute(["makeblastdb", "-in", fasta, "-dbtype", "prot", "-out", name])
    return name


def test_asking_what_is_missing_loads_no_numpy():
    code = "import sys, dislocate.profiles.database; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_an_absent_or_damaged_database_is_named_and_mended(settings, profile_database):
    assert "dislocate setup" in database.missing(settings)
    database.prepare(settings, profile_database)
    assert database.missing(settings) is None
    database.open_database(settings).blast.with_suffix(".psq").write_bytes(b"")
    assert "dislocate setup" in database.missing(settings)
    database.prepare(settings, None)
    assert digest(settings) == digest(Settings())


@pytest.mark.parametrize("named", [True, False])
def test_repeating_builds_nothing(named, profile_database):
    before, said = database.open_database(Settings()), []
    database.prepare(Settings(), profile_database if named else None, said.append)
    assert database.open_database(Settings()) == before
    assert said == [f"The profile database is ready: {before.version}"]


def test_an_untidy_file_gives_the_same_database(settings, profile_database, tmp_path):
    text = profile_database.read_text()
    untidy = "\ufeff\n" + (text + text).lower().replace("\n>", "*\n\n>").replace("\n", "\r\n")
    (tmp_path / "untidy.fa.gz").write_bytes(gzip.compress(untidy.encode()))
    database.prepare(settings, tmp_path / "untidy.fa.gz")
    assert digest(settings) == digest(Settings())


def test_a_blast_database_is_imported_or_searched_in_place(settings, profile_database, tmp_path):
    name = blast_database(profile_database, tmp_path / "own.db")
    in_place = Settings(cache_dir=settings.cache_dir, database=name)
    assert profiles([FAMILIES["bpti"]], Run(in_place))[0].has_homologues
    assert "not a protein BLAST" in database.missing(Settings(database=profile_database))
    database.prepare(settings, name)
    assert digest(settings) == digest(Settings())


def test_uniprot_is_downloaded(settings, profile_database, monkeypatch, tmp_path):
    archive = tmp_path / "sprot.gz"
    monkeypatch.setattr(sources, "UNIPROT_URL", archive.as_uri())
    with pytest.raises(UnavailableError, match="could not be downloaded"):
        database.prepare(settings, "uniprot")
    archive.write_bytes(gzip.compress(profile_database.read_bytes()))
    database.prepare(settings, "uniprot")
    assert database.version(settings) == f"Swiss-Prot {digest(Settings())}"


def test_a_damaged_download_is_fetched_again(settings, profile_database, monkeypatch, tmp_path):
    archive = tmp_path / "sprot.gz"
    monkeypatch.setattr(sources, "UNIPROT_URL", archive.as_uri())
    archive.write_text("<html>Sign in to this network</html>")
    with pytest.raises(InputError):
        database.prepare(settings, "uniprot")
    archive.write_bytes(gzip.compress(profile_database.read_bytes()))
    database.prepare(settings, "uniprot")
    assert database.missing(settings) is None


@pytest.mark.skipif(not find("dpkg-deb"), reason="Only Debian's family reads its packages")
def test_the_debian_package_gives_the_union_of_its_databases(settings, profile_database, tmp_path):
    package = tmp_path / "package"
    for ontology in "BPO", "MFO":
        blast_database(profile_database, package / "dataset_201401" / ontology / "goasp.fasta")
    (package / "DEBIAN").mkdir(0o755)
    (package / "DEBIAN" / "control").write_text("Package: data\nVersion: 1\nArchitecture: all\n")
    downloads = database.home(settings) / "downloads"
    downloads.mkdir(parents=True)
    execute(["dpkg-deb", "--build", package, downloads / "metastudent-data.deb"])
    shutil.rmtree(package)
    database.prepare(settings, "debian")
    assert database.version(settings) == f"Swiss-Prot 2014_01 {digest(Settings())}"
    assert not downloads.exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "neither a FASTA file nor"),
        ("", "not FASTA"),
        ("MKVLC\n", "not FASTA"),
        (">gene\nACGTTGCA\n", "no protein sequence"),
        (">one\nMKV?LC\n", "'one' holds '[?]'"),
    ],
)
def test_a_bad_source_is_named_and_loses_nothing(
    text, message, settings, profile_database, tmp_path
):
    database.prepare(settings, profile_database)
    if text is not None:
        (tmp_path / "bad").write_text(text)
    with pytest.raises(InputError, match=message):
        database.prepare(settings, tmp_path / "bad")
    assert digest(settings) == digest(Settings())


def test_an_interrupted_build_leaves_no_database(settings, profile_database, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(database, "CANDIDATES", 1)
        patch.setattr(building, "_index", interrupt)
        database.prepare(settings, profile_database)
    assert database.missing(settings)
    assert not list(database.home(settings).glob("build-*"))
    database.prepare(settings, profile_database)
    assert database.missing(settings) is None
