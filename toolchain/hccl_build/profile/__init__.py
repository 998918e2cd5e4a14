"""The cases of `profile`, and its reports."""
