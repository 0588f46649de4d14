"""File parsers that run inside the sandbox, so that a bad file cannot hang Xolo or fill its memory."""
