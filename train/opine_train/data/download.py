"""Downloads the public labelled data from its publishers, at pinned commits."""

import gzip
import hashlib
import json
import logging
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.request import urlopen

GITHUB_FILES = "https://raw.githubusercontent.com"

log = logging.getLogger(__name__)


def publishers() -> dict[str, Any]:
    pinned: dict[str, Any] = json.loads(files(__package__).joinpath("publishers.json").read_bytes())
    return pinned


def download(sources: dict[str, Any], folder: Path, server: str) -> None:
    """Fetch the files that folder lacks. A file appears only once it matches its checksum."""
    for name, source in sources.items():
        for file, origin in source["files"].items():
            path = folder / name / file
            if path.exists():
                continue
            url = "/".join(
                (server.rstrip("/"), source["repository"], source["commit"], origin["from"])
            )
            try:
                with urlopen(url, timeout=60) as response:
                    content = response.read()
            except OSError as error:
                raise OSError(f"download {url}: {error}") from error
            if hashlib.sha256(content).hexdigest() != origin["sha256"]:
                raise ValueError(f"{url} does not match its pinned checksum")
            partial = path.with_suffix(".partial")
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
            partial.replace(path)
            log.info("wrote %s", path)
