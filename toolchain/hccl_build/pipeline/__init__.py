"""The stages of a command. Each runs once, returns its result and prints nothing."""
