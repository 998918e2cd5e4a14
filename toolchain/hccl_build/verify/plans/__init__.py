"""Which scenarios are run. A seed and an entry's name decide all that is random in them."""
