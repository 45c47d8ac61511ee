"""What every method shares: checks of its input, its contract, and its stored state."""
