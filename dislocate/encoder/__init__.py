"""ESM-2 (Lin and others, 2023) on onnxruntime, with int8 weights."""

import os

# onnxruntime reports its use to Microsoft unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
