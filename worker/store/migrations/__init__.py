"""Alembic migrations, applied whenever a server or a worker starts."""
