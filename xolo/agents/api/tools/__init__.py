"""The API agent's tools: `calls` defines each one's input, and `handlers` carries it out."""
