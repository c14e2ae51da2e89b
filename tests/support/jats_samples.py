"""Small JATS articles, and reading them without files."""

import io

from litrank.ingesting.readers import pmc

DOCTYPE = '<!DOCTYPE article PUBLIC "-//NLM//DTD JATS 1.3//EN" "JATS-archivearticle1.dtd">'
MATH = '<mml:math xmlns:mml="http://www.w3.org/1998/Math/MathML">{}</mml:math>'
LATEX = r"<tex-math><![CDATA[\documentclass{minimal}\usepackage{amsmath}]]></tex-math>"


def ids(**values):
    return "".join(
        f'<article-id pub-id-type="{kind.replace("_", "-")}">{value}</article-id>'
        for kind, value in values.items()
    )


def article(body="<p>Text</p>", meta="", after="", attributes=""):
    front = f"<front><article-meta>{meta}</article-meta></front>"
    return f"<article {attributes}>{front}<body>{body}</body>{after}</article>"


def read(xml, name="paper.xml"):
    content = xml if isinstance(xml, bytes) else xml.encode()
    return list(pmc.read_articles(io.BytesIO(content), name))


def one(xml, name="paper.xml"):
    [document] = read(xml, name)
    return document


def section(title, inside="<p>Text</p>"):
    return f"<sec><title>{title}</title>{inside}</sec>"
