"""From sources to objects: a backend describes the compiler calls as data, and Ninja runs them."""
