"""The systems that `bench --paper` runs, with their checkpoints fetched before any work."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from earmark.errors import ModelError
from earmark.systems import download
from earmark.systems.names import split_name
from earmark.systems.paper import as_published

log = logging.getLogger(__name__)

# The paper's other three cost money and send the audio away, so they run only when named.
LOCAL_SYSTEMS = ("whisper", "ctc-ws", "tdt-ctc-ws")


def published_systems(systems: Sequence[Mapping[str, Any]], *, fetch: bool) -> list[dict[str, Any]]:
    """Arguments for `load`. No other checkpoint ever stands in for one that cannot be had."""
    published, causes = [], {}
    for given in systems:
        name, own = split_name(given["system"])
        settings = {**(given.get("settings") or {}), **own}
        arguments = as_published({**given, "system": name, "settings": settings})
        if name == "whisper" and given.get("device") == "cuda":
            log.warning("%s runs on the CPU, since it cannot use a GPU", given["system"])
            arguments["device"] = "cpu"
        published.append({**arguments, "system": given["system"]})
        if fetch and name in LOCAL_SYSTEMS:
            try:
                download(name, model=arguments["model"], settings=arguments["settings"])
            except ModelError as error:
                causes[name] = f"{name} needs {str(error).rstrip('.')}."
    if causes:
        options = " ".join(f"--model {name}:ID" for name in causes)
        raise ModelError(
            f"--paper stopped before any clip was run. {' '.join(causes.values())} "
            f"To go on, name a copy or a stand-in: {options}"
        )
    return published
