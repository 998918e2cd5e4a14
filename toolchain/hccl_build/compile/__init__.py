"""From sources to objects: a backend describes compiler calls as data, and the engine runs them."""
