"""From a plan and its files to packages."""
