"""The `nnchapter` command: the course folder, and the local server."""
