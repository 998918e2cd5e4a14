"""Speed and memory, as ratios of commands that are measured in one run.

Each area is a module with a function `figures(stopwatch)`, named in `__main__.AREAS`.
"""
