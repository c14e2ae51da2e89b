"""The states that a kill could leave a workspace in. LITRANK_KILLS sets how many are tried."""

import os
import shutil

import pytest

KILLS = int(os.environ.get("LITRANK_KILLS", "6"))


def states_during(action, workspace, folder):
    """Copies of a workspace, each taken just before the action renames or deletes something."""
    states = []

    def copying_first(function):
        def call(*arguments, **options):
            states.append(shutil.copytree(workspace, folder / f"state-{len(states)}"))
            return function(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in ("rename", "replace", "rmdir"):
            patch.setattr(os, name, copying_first(getattr(os, name)))
        action()
    return states


def spread(states):
    return states[:: max(1, len(states) // KILLS)]
