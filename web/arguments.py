"""From a request's JSON to a command's arguments. Here a list may also be pasted or uploaded."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from litrank.api.requests import TEXT, given_list, offered, read_arguments, schema
from litrank.open_index.opened import Opened
from litrank.web.limits import Refusal
from litrank.web.uploads import Uploads

_LIST_FORMS = (
    'an array of terms, a vocabulary\'s name, {"text": the content of a file}, '
    "or what /api/lists answered"
)


def read_json(body: bytes, kind: Any = dict[str, Any]) -> Any:
    try:
        return msgspec.json.decode(body or b"{}", type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Refusal(400, f"send the arguments as a JSON object ({error})") from None


def arguments_of(
    command: str, given: Mapping[str, Any], index: Opened, uploads: Uploads
) -> dict[str, Any]:
    def read_list(index: Opened, option: str, value: object) -> Path | list[str]:
        match value:
            case {"upload": str(digest)}:
                return uploads.find(digest)
            case {"text": str(text)}:
                return uploads.keep(f"{option}.txt", text.encode(), is_pasted=True)
        return given_list(index, option, value, _LIST_FORMS)

    return read_arguments(command, offered(command), given, index, read_list)


def schema_of(command: str) -> dict[str, Any]:
    objects = [
        {"type": "object", "properties": {key: TEXT}, "required": [key]}
        for key in ("text", "upload")
    ]
    return schema(offered(command), _LIST_FORMS, objects)
