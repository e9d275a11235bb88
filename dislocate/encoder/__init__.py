"""ESM-2 (Lin and others, 2023) on onnxruntime, with int8 weights."""
