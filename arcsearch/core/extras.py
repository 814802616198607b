"""How to install an optional extra."""

import json
import shlex
from importlib.metadata import PackageNotFoundError, distribution
from urllib.parse import urlsplit


def install_command(extra: str) -> str:
    """It names the place that this copy came from, since a package index may give the name to another project."""
    try:
        origin = json.loads(distribution("arcsearch").read_text("direct_url.json") or "{}")
    except PackageNotFoundError:  # run from a clone, uninstalled
        return f"pip install '.[{extra}]'"
    url = origin.get("url", "")
    if "dir_info" in origin:
        from urllib.request import url2pathname

        folder = url2pathname(urlsplit(url).path)
        return f"pip install {'-e ' * origin['dir_info'].get('editable', False)}{shlex.quote(f'{folder}[{extra}]')}"
    if vcs := origin.get("vcs_info"):
        hosted = url.replace("file:///", "file://localhost/")  # the pip of Python 3.11 refuses one without a host
        url = f"{vcs['vcs']}+{hosted}@{vcs['commit_id']}"
    return f"pip install {shlex.quote(f'arcsearch[{extra}] @ {url}' if url else f'arcsearch[{extra}]')}"
