"""Structured logs that hold no sequence and no whole job id."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime

from worker.settings import WorkerSettings

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message", "data"}
_JOB_ID_SHOWN = 8
"""The whole id would give whoever reads the log the job."""


class Formatter(logging.Formatter):
    """An exception's message may quote its input, so only its type and its frames are kept."""

    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        fields = {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if "job" in fields:
            fields["job"] = fields["job"][:_JOB_ID_SHOWN]
        if record.exc_info and (error := record.exc_info[1]):
            fields["exception"] = type(error).__name__
            fields["frames"] = [
                f"{frame.filename}:{frame.lineno} {frame.name}"
                for frame in traceback.extract_tb(error.__traceback__)
            ]
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        event = record.getMessage().strip()
        if self._as_json:
            head = {"time": time, "level": record.levelname, "logger": record.name, "event": event}
            return json.dumps(head | fields, default=str)
        details = "".join(f" {name}={value}" for name, value in fields.items())
        return f"{time} {record.levelname} {event}{details}"


def configure_logging(settings: WorkerSettings) -> None:
    style = settings.log_format or ("text" if sys.stderr.isatty() else "json")
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(as_json=style == "json"))
    # Libraries stay at WARNING: below it they log statements, bodies and addresses.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in "app", "worker":
        logging.getLogger(name).setLevel(settings.log_level)
