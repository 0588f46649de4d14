"""Lets a sandboxed program use the API without holding the credential, and meters what it spends."""
