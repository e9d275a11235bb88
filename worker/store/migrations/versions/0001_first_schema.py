"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "jobs",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("schema_version", sa.Integer, nullable=False),
        sa.Column("client", sa.String(32), nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("small", sa.Boolean, nullable=False),
        sa.Column("methods", sa.Text, nullable=False),
        sa.Column("total", sa.Integer, nullable=False),
        sa.Column("finished", sa.Integer, nullable=False),
        sa.Column("refused", sa.Integer, nullable=False),
        sa.Column("residues", sa.BigInteger, nullable=False),
        sa.Column("residues_left", sa.BigInteger, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("served", sa.Double),
        sa.Column("attended", sa.Double, nullable=False),
        sa.Column("expires", sa.Double),
        sa.Column("error_code", sa.Text),
        sa.Column("error_message", sa.Text),
        sa.Column("options", sa.Text, nullable=False),
        sa.Index("jobs_by_status", "status"),
        sa.Index("jobs_by_client", "client", "served"),
        sa.Index("jobs_by_expiry", "expires"),
    )
    op.create_table(
        "chunks",
        sa.Column("job_id", sa.String(32), primary_key=True),
        sa.Column("start", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("residues", sa.Integer, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("token", sa.String(32)),
        sa.Column("worker", sa.String(32)),
        sa.Column("process", sa.String(32)),
        sa.Column("lease", sa.Double),
        sa.Column("stage", sa.Text),
        sa.Column("finished", sa.Integer, nullable=False),
        sa.Index("chunks_by_lease", "lease"),
    )
    op.create_table(
        "inputs",
        sa.Column("job_id", sa.String(32), primary_key=True),
        sa.Column("start", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "results",
        sa.Column("job_id", sa.String(32), primary_key=True),
        sa.Column("ordinal", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("reuse_key", sa.String(64)),
        sa.Column("reader_notes", sa.Integer, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sa.Index("results_by_reuse_key", "reuse_key"),
    )
    op.create_table(
        "summaries",
        sa.Column("job_id", sa.String(32), primary_key=True),
        sa.Column("ordinal", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("length", sa.Integer),
        sa.Column("cysteines", sa.Integer),
        sa.Column("bonds", sa.Integer),
        sa.Column("unpaired", sa.Integer),
        sa.Column("confidence", sa.Double),
        sa.Column("compartment", sa.Text),
        sa.Column("framework", sa.Text),
        sa.Column("connectivity", sa.Text),
        sa.Column("words", sa.Text, nullable=False),
    )
    op.create_table(
        "evidence",
        sa.Column("job_id", sa.String(32), primary_key=True),
        sa.Column("key", sa.String(64), primary_key=True),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sa.Index("evidence_by_key", "key"),
    )
    op.create_table(
        "workers",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("batch_slots", sa.Integer, nullable=False),
        sa.Column("methods", sa.Text, nullable=False),
        sa.Column("lease", sa.Double, nullable=False),
    )
