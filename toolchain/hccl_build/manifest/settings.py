"""A product's <package_info>."""

from collections.abc import Callable, Mapping
from typing import Any

from hccl_build.diagnostics import Diagnostic
from hccl_build.manifest import values
from hccl_build.manifest.document import Element
from hccl_build.manifest.plan import ProductSettings
from hccl_build.manifest.rules import finding

NAMES = ("product_name", "func_name", "share_info_name", "chip_name", "chip_plat", "deploy_type")
SWITCHES = ("copy_all", "expand_asterisk", "parallel", "use_move")
PARSERS: Mapping[str, Callable[[str], Any]] = {
    **dict.fromkeys(NAMES, values.parse_name_part),
    **dict.fromkeys(SWITCHES, values.parse_switch),
}
# These steer CANN's own installer, archive and checks, which ours replace.
IGNORED = (
    "check_features",
    "cleanup",
    "default_arch",
    "gen_version_info",
    "help",
    "install_script",
    "package_check",
    "parallel_limit",
    "suffix",
    "version",
)


def read_settings(root: Element, faults: list[Diagnostic]) -> ProductSettings:
    texts = {
        setting.tag: (setting.text, setting.location)
        for info in root.find("package_info")
        for setting in info.children
        if setting.tag in PARSERS and setting.text
    }
    if own_name := root.attributes.get("name"):
        texts.setdefault("func_name", (own_name.lower(), root.location))
    if "func_name" not in texts:
        message = f"<{root.tag}> has no name"
        faults.append(finding("missing-attribute", root.location, message, 'add name="..."'))

    # A bare block cannot turn wildcards on, and would not hold one unless its product did.
    parsed: dict[str, Any] = {"func_name": "", "expand_asterisk": root.tag == "block"}
    for tag, (text, location) in texts.items():
        try:
            parsed[tag] = PARSERS[tag](text)
        except values.BadValueError as error:
            faults.append(error.at(location))
    parsed.setdefault("share_info_name", parsed["func_name"])
    return ProductSettings(**parsed)
