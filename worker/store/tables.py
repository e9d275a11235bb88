"""The schema. Every change to it needs a migration. Times are seconds since the epoch."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
)

SCHEMA_VERSION = 1
"""Of a job's options and chunks. Each result carries its own."""
UNFINISHED = ("queued", "running")

metadata = MetaData()

jobs = Table(
    "jobs",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("schema_version", Integer, nullable=False),
    # A digest of the submitter's address, for fair shares and for the scope of reuse.
    Column("client", String(32), nullable=False),
    Column("status", String(16), nullable=False),
    Column("small", Boolean, nullable=False),
    Column("methods", Text, nullable=False),
    Column("total", Integer, nullable=False),
    Column("finished", Integer, nullable=False),
    Column("refused", Integer, nullable=False),
    Column("residues", BigInteger, nullable=False),
    Column("residues_left", BigInteger, nullable=False),
    Column("created", Double, nullable=False),
    # When a worker last took one of its chunks.
    Column("served", Double),
    # When it was last seen to have a worker that can run it.
    Column("attended", Double, nullable=False),
    # Null until it ends.
    Column("expires", Double),
    Column("error_code", Text),
    Column("error_message", Text),
    Column("options", Text, nullable=False),
    Index("jobs_by_status", "status"),
    Index("jobs_by_client", "client", "served"),
    Index("jobs_by_expiry", "expires"),
)

# The work that is left: a chunk's row goes when its results are committed.
chunks = Table(
    "chunks",
    metadata,
    Column("job_id", String(32), primary_key=True),
    Column("start", Integer, primary_key=True, autoincrement=False),
    Column("size", Integer, nullable=False),
    Column("residues", Integer, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("token", String(32)),
    Column("worker", String(32)),
    Column("process", String(32)),
    Column("lease", Double),
    Column("stage", Text),
    Column("finished", Integer, nullable=False),
    Index("chunks_by_lease", "lease"),
)

# Apart from `chunks`, so that renewing a lease does not rewrite the sequences.
inputs = Table(
    "inputs",
    metadata,
    Column("job_id", String(32), primary_key=True),
    Column("start", Integer, primary_key=True, autoincrement=False),
    Column("body", LargeBinary, nullable=False),
)

results = Table(
    "results",
    metadata,
    Column("job_id", String(32), primary_key=True),
    Column("ordinal", Integer, primary_key=True, autoincrement=False),
    Column("reuse_key", String(64)),
    # How many of its first notes are the reader's, and so not part of what is reused.
    Column("reader_notes", Integer, nullable=False),
    Column("body", LargeBinary, nullable=False),
    Index("results_by_reuse_key", "reuse_key"),
)

# What a job's results are sorted and searched by.
summaries = Table(
    "summaries",
    metadata,
    Column("job_id", String(32), primary_key=True),
    Column("ordinal", Integer, primary_key=True, autoincrement=False),
    Column("id", Text, nullable=False),
    Column("length", Integer),
    Column("cysteines", Integer),
    Column("bonds", Integer),
    Column("unpaired", Integer),
    Column("confidence", Double),
    Column("compartment", Text),
    Column("framework", Text),
    Column("connectivity", Text),
    Column("words", Text, nullable=False),
)

# Profiles, kept for as long as the job that they were computed for.
evidence = Table(
    "evidence",
    metadata,
    Column("job_id", String(32), primary_key=True),
    Column("key", String(64), primary_key=True),
    Column("body", LargeBinary, nullable=False),
    Index("evidence_by_key", "key"),
)

workers = Table(
    "workers",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("batch_slots", Integer, nullable=False),
    Column("methods", Text, nullable=False),
    Column("lease", Double, nullable=False),
)
