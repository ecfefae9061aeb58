"""Build the parts of a site that are the same for every assignment. This needs Node."""

import atexit
import hashlib
import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from ..core.files import cache_folder, package_sources

PAGE = Path(__file__).with_name("page")
RUNTIMES = "3.11", "3.12", "3.13", "3.14"
"""Each has its Pyodide in page/package.json. That of Python 3.10 cannot run the grader."""
_OLDEST_NODE = 20
_NEEDS_NODE = (
    f"building the site needs Node.js {_OLDEST_NODE} or later with npm, and {{}}. "
    "Install it from nodejs.org. It is needed only here: not by those who visit the site"
)
_NOT_IN_THE_BROWSER = "cli", "games", "classroom", "bundles", "authoring"


def runtime_for(python: str) -> str:
    """Return the version of Python, among those that Pyodide has, that is nearest to this one."""
    return min(RUNTIMES, key=lambda each: abs(int(each[2:]) - int(python[2:])))


def built_parts(runtime: str, say: Callable[[str], object]) -> Path:
    """Return the folder of the built page and grader, building them if they are not in the cache.

    `runtime` is one of RUNTIMES. `say` is told of each step that takes time.
    """
    page = {path.relative_to(PAGE).as_posix(): path.read_bytes() for path in _page_files()}
    python = package_sources(leave_out=_NOT_IN_THE_BROWSER)
    parts = _writable_cache() / f"parts-{runtime}-{digest([*page.values(), *python.values()])}"
    if parts.is_dir():
        return parts

    packages = _packages(say)
    say(f"Building the page, with Python {runtime}...")
    # Node looks for packages in the folders above a script.
    with tempfile.TemporaryDirectory(dir=packages, ignore_cleanup_errors=True) as scratch:
        draft = Path(scratch)
        _write(draft, page)
        _write(draft / "python", python)
        _run([_find_node_and_npm()[0], "build/build.mjs", runtime], draft)
        _move_into_cache(draft / "parts", parts)
    return parts


def run_in_pyodide(runtime: str, order: dict[str, object], seconds: float) -> Any:
    """Give build/trial.mjs an order, and return its answer, or None if it crashes or runs late."""
    pyodide = _packages(lambda words: None) / f"node_modules/pyodide-{runtime}"
    command = [_find_node_and_npm()[0], str(PAGE / "build/trial.mjs"), str(pyodide)]
    with suppress(subprocess.TimeoutExpired):
        done = subprocess.run(
            command, input=json.dumps(order).encode(), capture_output=True, timeout=seconds
        )
        _, is_started, answer = done.stdout.partition(b"started\n")
        if not is_started:
            raise OSError(f"Pyodide did not start in Node: {_error_lines(done.stderr)}")
        return json.loads(answer) if done.returncode == 0 and answer else None
    return None


def digest(contents: Iterable[bytes]) -> str:
    """Return a short hash of these contents, for use in a folder's name."""
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:12]


def _packages(say: Callable[[str], object]) -> Path:
    """Return the folder of the page's npm packages, installing them if they are not there."""
    files = {name: (PAGE / name).read_bytes() for name in ("package.json", "package-lock.json")}
    packages = _writable_cache() / f"packages-{digest([files['package-lock.json']])}"
    if not packages.is_dir():
        _, npm = _find_node_and_npm()
        say("Fetching Pyodide and CodeMirror from npm, this once...")
        with tempfile.TemporaryDirectory(
            dir=packages.parent, ignore_cleanup_errors=True
        ) as scratch:
            _write(draft := Path(scratch, "new"), files)
            _run([npm, "ci", "--omit=dev", "--ignore-scripts", "--no-audit"], draft)
            _move_into_cache(draft, packages)
    return packages


def _page_files() -> list[Path]:
    patterns = "package*.json", "build/*", "src/*", "*.html", "html/*"
    return sorted(path for pattern in patterns for path in PAGE.glob(pattern) if path.is_file())


@cache
def _writable_cache() -> Path:
    """Return a folder in the user's cache or, if none can be written, one that lasts this run."""
    user_cache = cache_folder()
    if user_cache:
        folder = user_cache / "web"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    folder = Path(tempfile.mkdtemp(prefix="stringlab-web-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def _find_node_and_npm() -> tuple[str, str]:
    node = shutil.which("node")
    if not node:
        raise OSError(_NEEDS_NODE.format("node was not found"))
    npm = shutil.which("npm")
    if not npm:
        raise OSError(_NEEDS_NODE.format("npm was not found"))
    version = subprocess.run([node, "--version"], capture_output=True, text=True).stdout.strip()
    major = re.match(r"v(\d+)", version)
    if not major or int(major[1]) < _OLDEST_NODE:
        raise OSError(_NEEDS_NODE.format(f"this is {version or 'one that does not run'}"))
    return node, npm


def _write(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def _run(command: list[str], folder: Path) -> None:
    """Run a build tool, and raise OSError with its error lines if it fails."""
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        cause = _error_lines(done.stderr)
        raise OSError(f"{Path(command[0]).stem} failed, so the site was not built: {cause}")


def _error_lines(output: bytes) -> str:
    lines = output.decode(errors="replace").splitlines()
    # A stack trace of Pyodide's may quote its whole script.
    return " ".join(e.strip() for e in lines if "error" in e.lower() and len(e) < 1000)[:400]


def _move_into_cache(draft: Path, path: Path) -> None:
    """Rename a finished folder, so that the cache never holds half of one."""
    try:
        draft.rename(path)
    except OSError:
        if not path.is_dir():  # Otherwise another run has just made the same.
            raise
