"""Bringing a store up to this release's schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from worker.store.database import Database, StoreError


def migrate(database: Database) -> None:
    """Safe to call from several processes at once, and to interrupt: it is one transaction."""
    config = Config()
    folder = Path(__file__).parent / "migrations"
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    with database.writing() as connection:
        config.attributes["connection"] = connection
        try:
            command.upgrade(config, "head")
        except CommandError:
            raise StoreError(
                "newer_store",
                "The job store was written by a later release of dislocate. Install that "
                "release, or choose another DISLOCATE_DATA_DIR or DISLOCATE_DATABASE_URL.",
            ) from None
