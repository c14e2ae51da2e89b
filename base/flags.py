"""Options as the command line spells them."""

import re

_RENAMED = {"since": "from", "text_columns": "text-column"}
_OPTION = re.compile(r"`([a-z_]+)=([^`]*)`")


def flag_of(name: str) -> str:
    return "--" + _RENAMED.get(name, name).replace("_", "-")


def with_flags(message: str) -> str:
    """A message in which `top=5` reads --top 5, and `all=True` reads --all."""

    def spelled(option: re.Match[str]) -> str:
        flag, value = flag_of(option[1]), option[2]
        if value == "False":
            return f"--no-{flag[2:]}"
        return flag if value in ("", "True") else f"{flag} {value}"

    return _OPTION.sub(spelled, message)
