"""One Ascend C source for each object, from the Jinja templates in `templates/`."""
