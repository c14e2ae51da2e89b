"""Templates to self-contained pages."""

import jinja2
import msgspec

from litrank.report.destination import provenance_text


def render(template: str, **values: object) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("litrank.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.policies["json.dumps_function"] = _json
    environment.filters["provenance_text"] = provenance_text
    return environment.get_template(template).render(values).encode(errors="backslashreplace")


def _json(value: object, **_: object) -> str:
    return msgspec.json.encode(value).decode()
