"""A question of the site as the command that gives the same result."""

import json
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from litrank.api.requests import COMMANDS
from litrank.base.declaring import options_of
from litrank.base.flags import flag_of
from litrank.ingesting.download.addresses import VOCABULARIES
from litrank.open_index.opened import Opened


def command_line(index: Opened, command: str, arguments: Mapping[str, Any]) -> str:
    """For the folder that holds the workspace, whose path no answer shows."""
    workspace = index.workspace.root.name
    vocabularies = {file: name for name, file in index.lists.vocabularies().items()}
    if command == "backtest":  # A config knows only the downloaded ones by name.
        vocabularies = {file: name for file, name in vocabularies.items() if name in VOCABULARIES}

    def named(value: object) -> object:
        if isinstance(value, tuple):
            return list(map(named, value))
        return vocabularies.get(value, value.name) if isinstance(value, Path) else value

    values = {key: named(value) for key, value in arguments.items()}
    if command == "backtest":
        return _with_config(values, workspace)
    options = options_of(COMMANDS[command])
    positional, flags = [], []
    for key, value in values.items():
        flag, option = flag_of(key), options[key].option
        if option and option.argument:
            positional.append(str(value))
        elif isinstance(value, bool):
            if value != options[key].default:
                flags.append(flag if value else f"--no-{flag[2:]}")
        else:
            for each in value if isinstance(value, list) else [value]:
                flags += [flag, str(each)]
    flags += ["-w", workspace]
    if any(word.startswith("-") for word in positional):
        return shlex.join(["litrank", command, *flags, "--", *positional])
    return shlex.join(["litrank", command, *positional, *flags])


def _with_config(values: Mapping[str, object], workspace: str) -> str:
    keys = "".join(
        f"{'from' if key == 'since' else key} = {json.dumps(value, ensure_ascii=False)}\n"
        for key, value in values.items()
    )
    words = ["backtest.toml", "--lists", f"{workspace}/vocabularies", "-w", workspace]
    return f"cat > backtest.toml <<'END'\n{keys}END\nlitrank reproduce {shlex.join(words)}"
