"""The text files of a package, rendered from `templates/package/`."""

from hccl_build.delivery.package import FORMAT
from hccl_build.project import Project
from hccl_build.templates import Templates


def render(project: Project, name: str, **context: object) -> bytes:
    return Templates(project).render(f"package/{name}.j2", format=FORMAT, **context).encode()
