"""Everything that is made from a stored result: a module for each format, and their table."""

from dislocate.outputs.delivery import Download, download, export, export_files
from dislocate.outputs.selection import ExportOptions
from dislocate.outputs.table import FORMATS, Format

__all__ = ["FORMATS", "Download", "ExportOptions", "Format", "download", "export", "export_files"]
