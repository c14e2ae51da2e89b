"""Regular expressions that are compiled at their first use.

Every command parses a term, and most need only a few of the expressions in this room.
"""

import re
from typing import Any, AnyStr, cast


class _Uncompiled:
    def __init__(self, expression: Any, flags: int) -> None:
        self._arguments = expression, flags

    def __getattr__(self, name: str) -> Any:
        # Once it is an attribute, a method is found without this call.
        setattr(self, name, method := getattr(re.compile(*self._arguments), name))
        return method


def lazy_pattern(expression: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    return cast("re.Pattern[AnyStr]", _Uncompiled(expression, flags))
