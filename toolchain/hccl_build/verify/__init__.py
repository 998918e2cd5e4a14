"""Runs the built-in checks and a project's own on the CPU model, and reports what they find."""
