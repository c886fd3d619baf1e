import hashlib
import json
import random

import pytest

from core.folders import list_files
from figures.articles import Source, find_sources, read_article
from figures.limits import MAX_XML_BYTES
from tests.figures.articles.documents import RED, TITLE, fig, jats, paper, picture, seen
from tests.shared import DATA, needs_shared


@pytest.fixture
def store(tmp_path):
    """Keeps files under hashes, as the portal does."""

    def store(contents):
        files = {name: tmp_path / hashlib.sha256(d).hexdigest() for name, d in contents.items()}
        for name, path in files.items():
            path.write_bytes(contents[name])
        return files

    return store


def articles(files):
    return [read_article(source, files) for source in find_sources(files)]


def test_a_pmc_package_is_one_article_that_owns_its_files(store):
    extras = '<table-wrap><graphic xlink:href="t001"/></table-wrap><media xlink:href="s1.pdf"/>'
    package = {
        "p/a.nxml": jats(fig(link="a.1.g001") + extras),
        "p/a.1.g001.JPG": picture(),
        "p/a.1.g001.gif": picture("GIF", 100),
        "p/t001.jpg": picture(),
        "p/s1.pdf": paper("10.1234/other.2"),
        "p/main.pdf": paper(),
    }
    files = store(package | {"p/loose.png": picture("PNG"), "p/notes.xml": b"<notes/>"})
    (source,) = find_sources(files)
    assert source == ("p/a.nxml", sorted(package))
    article = read_article(Source(*json.loads(json.dumps(source))), files)
    assert article[1:4] == (TITLE, "10.1234/abc.1", "CC BY-NC 4.0")
    assert article.figures == [("1", "From the XML.", None, "p/a.1.g001.JPG", picture())]
    assert article.problems == []


def test_another_articles_pdf_in_the_folder_stays_apart(store):
    files = store({"a.xml": jats(), "b.pdf": paper("10.1234/other.2")})
    assert find_sources(files) == [("a.xml", ["a.xml"]), ("b.pdf", ["b.pdf"])]


def test_pdf_and_xml_agree_on_key_and_number(store):
    (from_pdf,) = articles(store({"x.pdf": paper()}))
    (from_xml,) = articles(store({"y.xml": jats(), "g001.jpg": picture()}))
    assert from_pdf.key == from_xml.key
    assert from_pdf.figures[0].number == from_xml.figures[0].number


def test_the_pdf_supplies_images_that_the_xml_lacks(store):
    (article,) = articles(store({"a.xml": jats(), "a.pdf": paper()}))
    (figure,) = article.figures
    assert (figure.caption, figure.page, seen(figure.data)[2]) == ("From the XML.", 2, {RED})
    assert article.problems == []


@pytest.mark.parametrize(
    ("others", "cause"),
    [
        ({}, "g002 is missing"),
        ({"g002.gif": picture("GIF", 100)}, "only a thumbnail"),
        ({"g002.jpg": b"nothing"}, "g002.jpg is unreadable"),
    ],
)
def test_a_bad_image_is_reported_and_the_rest_kept(store, others, cause):
    xml = jats(fig() + fig("Figure 2", "g002"))
    (article,) = articles(store({"a.xml": xml, "g001.jpg": picture(), **others}))
    assert [figure.number for figure in article.figures] == ["1"]
    ((file, message),) = article.problems
    assert file == "a.xml"
    assert cause in message


def test_external_entities_are_not_resolved(store, tmp_path):
    (tmp_path / "private").write_text("private words")
    doctype = f'<!DOCTYPE article SYSTEM "j.dtd" [<!ENTITY e SYSTEM "{tmp_path}/private">]>'
    xml = jats(fig(caption="5 &micro;m&e;."), doctype)
    (article,) = articles(store({"a.xml": xml, "g001.jpg": picture()}))
    assert article.figures[0].caption == "5 µm."


@pytest.mark.parametrize(("padding", "cause"), [(0, "cut short"), (MAX_XML_BYTES, "limit")])
def test_bad_xml_is_reported(store, padding, cause):
    (article,) = articles(store({"a.xml": jats()[:-20] + b" " * padding}))
    assert cause in article.problems[0].message


@pytest.mark.parametrize(
    ("name", "data"), [("a.pdf", paper()), ("a.xml", jats())], ids=["pdf", "xml"]
)
def test_mangled_files_give_figures_or_problems(store, name, data):
    rng = random.Random(0)
    outcomes = set()
    for _ in range(80):
        mangled = bytearray(data)
        for _ in range(rng.choice([1, 3, 30])):
            at = rng.randrange(len(mangled))
            mangled[at : at + rng.randrange(3)] = rng.choice(
                [b"", b"0", b"-", b"99999", b"<", b"\xff"]
            )
        for article in articles(store({name: bytes(mangled), "g001.jpg": picture(side=8)})):
            assert article.figures or article.problems
            outcomes.add(bool(article.figures))
    assert outcomes == {True, False}


@needs_shared
def test_real_xml_gives_every_figure():
    found = articles(list_files([DATA / "articles" / "jats-with-images"]))
    assert [len(article.figures) for article in found] == [5, 3, 12]
    assert found[0].figures[2].number == "2-supplement-1"


@needs_shared
def test_a_real_pdf_alone_gives_every_figure():
    (article,) = articles(list_files([DATA / "articles/pdf-with-jats/PMC1397864/PMC1397864.pdf"]))
    assert sorted(figure.number for figure in article.figures) == list("123456789")
    assert article.doi == "10.1186/1472-6882-6-3"
