"""Products as CANN's repositories have them, and the package managers that install them."""

import os
import subprocess
import zipfile
from io import BytesIO

from support import program
from support.installing import AS_ROOT
from support.manifests import configured, files, invoke, write


def release(folder, name, *options, body="", contents=(), settings="", info="Version=3.4.5\n"):
    """Packages a product with a library and a version.info into `folder`/out."""
    records = f"share/info/{name}"
    own = files(
        f'value="lib{name}.so" dst_path="lib" install_path="lib"',
        f'value="version.info" dst_path="{records}" install_path="{records}" install_mod="440"',
    )
    text = configured(settings, own + body).replace('name="demo"', f'name="{name}"', 1)
    staged = {f"lib/lib{name}.so": name, f"{records}/version.info": info, **dict(contents)}
    for path, content in staged.items():
        write(folder / "in" / path, content)
    write(folder / "product.xml", text)
    return invoke("package", "product.xml", "--staged=in", "--output=out", *options, cwd=folder)


def released(folder, name, *options, **product):
    """Its dist/, which any user can read."""
    result = release(folder, name, *options, **product)
    assert result.exit_code == 0, result.stderr
    subprocess.run(["chmod", "-R", "a+rX", folder], check=True)
    return folder / "out/dist"


def wheel(name, contents):
    """Version 1 of a wheel with these files."""
    metadata = {"WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n", "RECORD": ""}
    return zipped({f"{name}-1.dist-info/{key}": text for key, text in metadata.items()} | contents)


def zipped(contents):
    with zipfile.ZipFile(buffer := BytesIO(), "w") as archive:
        for path, text in contents.items():
            archive.writestr(zipfile.ZipInfo(path), text)
    return buffer.getvalue()


def one(folder, pattern):
    [path] = folder.glob(pattern)
    return path


def tool(name, *arguments, as_root=False):
    command = [program(name), *map(str, arguments)]
    if as_root and not AS_ROOT:
        command = [program("unshare"), "--map-root-user", *command]
    env = os.environ | {"PATH": f"{os.environ['PATH']}:/usr/sbin:/sbin"}  # dpkg insists.
    result = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


class Dpkg:
    suffix = "deb"

    def __init__(self, root):
        self.root = root
        write(root / "var/lib/dpkg/status", "")

    def run(self, *arguments):
        options = [f"--root={self.root}", f"--log={self.root}/log", "--force-architecture"]
        return tool("dpkg", *options, *arguments, as_root=True)

    def install(self, *paths):
        self.run("--force-confold", "--install", *paths)

    def remove(self, *paths):
        self.run("--purge", *(tool("dpkg-deb", "-f", path, "Package").strip() for path in paths))

    def faults(self):
        return self.run("--verify")


class Rpm:
    suffix = "rpm"

    def __init__(self, root):
        self.root = root

    def run(self, *arguments):
        return tool("rpm", f"--root={self.root}", "--dbpath=/db", *arguments, as_root=True)

    def install(self, *paths):
        self.run("--upgrade", "--ignorearch", *paths)

    def remove(self, *paths):
        self.run("--erase", *(self.run("-qp", "--qf=%{NAME}", path) for path in paths))

    def faults(self):
        return self.run("--verify", "--all")
