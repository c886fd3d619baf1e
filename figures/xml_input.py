"""Parse XML that came from anywhere: no external entity or DTD is ever loaded."""

from lxml import etree

from core.errors import GlintError
from core.limits import MB
from figures.limits import MAX_XML_BYTES

# Enough for a declaration, a DOCTYPE and a licence comment before the root element.
HEAD_BYTES = 8192


def parse_xml(data: bytes) -> etree._Element:
    if len(data) > MAX_XML_BYTES:
        raise GlintError(f"The XML is larger than the limit of {MAX_XML_BYTES // MB} MB.")
    parser = etree.XMLParser(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        cause = " ".join(str(error.msg).split())
        raise GlintError(f"The XML is damaged or cut short: {cause}.") from None


def opening_tags(data: bytes) -> list[str]:
    """The names of the first elements, root first, even where the rest is damaged."""
    parser = etree.XMLPullParser(["start"], resolve_entities=False, recover=True)
    try:
        parser.feed(data[:HEAD_BYTES])
    except etree.XMLSyntaxError:
        return []
    return [element.tag.rpartition("}")[2] for _, element in parser.read_events()]
