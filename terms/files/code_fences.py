"""A list that was pasted from Markdown, with the fences of its code block."""

import re

from litrank.base.errors import notice

# A spreadsheet pads the line with separators.
_FENCE = re.compile(r"(?m)^[ \t]*(?:```+|~~~+) ?[\w-]*[ \t,;]*$")


def unfenced(name: str, text: str) -> str:
    """What stands between code fences, if there are any. Lines keep their numbers."""
    parts = _FENCE.split(text)
    if parts[0].count('"') % 2:  # The fence is inside a table's quoted cell.
        return text
    is_paired = len(parts) > 1 and len(parts) % 2 == 1
    if is_paired and "".join(parts[1::2]).strip():
        if "".join(parts[::2]).strip():
            notice(f"{name}: only what stands between the code fences is read")
        parts[::2] = ["\n" * part.count("\n") for part in parts[::2]]
    return "".join(parts)
