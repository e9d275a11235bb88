"""The web pages: the form, a job's progress, its summary and each protein's result."""

from fastapi import APIRouter

from app.pages import form, job, protein
from app.pages.rendering import error_page

router = APIRouter()
router.include_router(form.router)
router.include_router(job.router)
router.include_router(protein.router)

__all__ = ["error_page", "router"]
