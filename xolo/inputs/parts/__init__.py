"""Takes a brief and a harness apart, and puts them together again without some parts."""
