"""The schema for editors accepts what the parser accepts."""

import pytest
from lxml import etree

from hccl_build.manifest import settings
from hccl_build.manifest.vocabulary import ANY_TAG, ATTRIBUTES, BLOCK, PRODUCT
from support import CHECKOUT
from support.manifests import (
    PRODUCTS,
    block,
    configured,
    errors_of,
    files,
    real_product,
    write,
)

XSD = etree.parse(CHECKOUT / "packaging/manifest.xsd")
SCHEMA = etree.XMLSchema(XSD)


def declared(kind):
    return {node.get("name") for node in XSD.iter(f"{{*}}{kind}")} - {None}


def nestings(shape, above=()):
    yield (*above, shape)
    for child in shape.children:
        if child.tag != ANY_TAG:
            yield from nestings(child, (*above, shape))


NESTINGS = [*nestings(PRODUCT), *nestings(BLOCK)]


def test_both_know_the_same_names():
    assert declared("element") == {nesting[-1].tag for nesting in NESTINGS}
    assert declared("attribute") == ATTRIBUTES.union(*(n[-1].attributes for n in NESTINGS))


def test_every_element_may_stand_where_the_parser_takes_it():
    for nesting in NESTINGS:
        text = ""
        for shape in reversed(nesting):
            required = f'{shape.required}="a"' if shape.required else ""
            text = f"<{shape.tag} {required}>{text}</{shape.tag}>"
        assert SCHEMA.validate(etree.fromstring(text)), (text, SCHEMA.error_log)


VALUES = {
    "install_mod": ["440", " 0550 ", "999", "44", ""],
    "subdir_mod": ["750", "rwx"],
    "install_type": ["all", "Run; devel;", "rnu", "run,devel", ""],
    "copy_type": ["source", "Delivery", "copy"],
    "optional": ["true", "False", "", "TRUE", "yes"],
    "entity": ["true", "1"],
    "configurable": ["TRUE", "false", "no"],
    "generator": ["version_header", "header"],
}
DOCUMENTS = [
    *(block(files(f'value="a" {name}="{text}"')) for name in VALUES for text in VALUES[name]),
    *(configured(f"<{n}>{text}</{n}>") for n in settings.SWITCHES for text in ("Y", "", "on")),
    block(files("")),
    block(files('value="a" mode="440"')),
    block("<block_info/>"),
    block("text"),
]


def test_both_accept_and_refuse_the_same_documents(tmp_path):
    for text in DOCUMENTS:
        sound = not errors_of(write(tmp_path / "m.xml", text))
        assert SCHEMA.validate(etree.fromstring(text)) == sound, text


def test_our_manifests_are_valid():
    for path in CHECKOUT.glob("packaging/*.xml"):
        SCHEMA.assertValid(etree.parse(path))


@pytest.mark.parametrize("name", PRODUCTS)
def test_of_the_real_manifests_only_hccls_misspelled_one_is_invalid(name):
    paths = real_product(name).parents[3].rglob("*.xml")

    invalid = [path.name for path in paths if not SCHEMA.validate(etree.parse(path))]

    assert invalid == (["HcclLib.xml"] if name == "hccl" else [])
