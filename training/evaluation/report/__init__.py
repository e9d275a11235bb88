"""The tables and charts of `docs/accuracy.md`, from the stored predictions and the labels."""
