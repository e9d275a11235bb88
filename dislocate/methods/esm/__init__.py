"""The language-model methods: ESM-2, a network over cysteine pairs, and matching."""
