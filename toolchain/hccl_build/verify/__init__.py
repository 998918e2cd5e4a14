"""Runs built objects on the CPU model, as the host would launch them, and compares with NumPy."""
