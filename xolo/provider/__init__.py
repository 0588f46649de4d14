"""The Messages API: credentials, requests, streams and retries."""
