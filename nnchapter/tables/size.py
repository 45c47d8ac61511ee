"""The largest file that is read. The page's file chooser and the local server follow it too."""

MAX_BYTES = 100_000_000
LIMIT = f"{MAX_BYTES / 1e6:.0f} MB"
OVER_THE_LIMIT = f"over the limit of {LIMIT}. Save a random sample of its rows, or fewer columns."
