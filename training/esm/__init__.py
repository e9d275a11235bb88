"""Training of the language-model methods: the only code that needs PyTorch."""
