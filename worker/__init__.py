"""The job store, and the Celery task that works through it."""
