"""Build the parts of a site that are the same for every assignment. This needs Node, once."""

import atexit
import hashlib
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from .._support.files import cache_folder, package_sources

PAGE = Path(__file__).with_name("page")
_OLDEST_NODE = 20
_NEEDS_NODE = (
    f"building the site needs Node.js {_OLDEST_NODE} or later with npm, and {{}}. "
    "Install it from nodejs.org. It is needed once, and only here: not by those who visit the site"
)
_NOT_IN_THE_BROWSER = "cli", "games", "classroom", "bundles", "authoring"


def built_parts(say: Callable[[str], object]) -> Path:
    """The folder that holds them. `say` is told of each step that takes time."""
    page = {path.relative_to(PAGE).as_posix(): path.read_bytes() for path in _page_files()}
    python = package_sources(leave_out=_NOT_IN_THE_BROWSER)
    home = _writable_home()
    parts = home / f"parts-{digest([*page.values(), *python.values()])}"
    if parts.is_dir():
        return parts
    node, npm = _tools()
    packages = home / f"packages-{digest([page['package-lock.json']])}"
    if not packages.is_dir():
        say("Fetching Pyodide and CodeMirror from npm, this once...")
        with tempfile.TemporaryDirectory(dir=home, ignore_cleanup_errors=True) as draft:
            _write(Path(draft, "new"), {n: page[n] for n in ("package.json", "package-lock.json")})
            _run([npm, "ci", "--omit=dev", "--ignore-scripts", "--no-audit"], Path(draft, "new"))
            _settle(Path(draft, "new"), packages)
    say("Building the page...")
    # Node looks for packages in the folders above a script.
    with tempfile.TemporaryDirectory(dir=packages, ignore_cleanup_errors=True) as draft:
        _write(Path(draft), page | {f"python/{name}": data for name, data in python.items()})
        _run([node, "build/build.mjs"], Path(draft))
        _settle(Path(draft, "parts"), parts)
    return parts


def digest(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:12]


def _page_files() -> list[Path]:
    patterns = "package*.json", "build/*", "src/*"
    return sorted(path for pattern in patterns for path in PAGE.glob(pattern) if path.is_file())


def _writable_home() -> Path:
    with suppress(OSError):
        if cache := cache_folder():
            (home := cache / "web").mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=home).close()
            return home
    home = Path(tempfile.mkdtemp(prefix="stringlab-web-"))
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    return home


def _tools() -> tuple[str, str]:
    node, npm = shutil.which("node"), shutil.which("npm")
    if not (node and npm):
        raise OSError(_NEEDS_NODE.format(f"{'npm' if node else 'node'} was not found"))
    version = subprocess.run([node, "--version"], capture_output=True, text=True).stdout.strip()
    if not (major := re.match(r"v(\d+)", version)) or int(major[1]) < _OLDEST_NODE:
        raise OSError(_NEEDS_NODE.format(f"this is {version or 'one that does not run'}"))
    return node, npm


def _write(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def _run(command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        cause = " ".join(line.strip() for line in lines if re.search("(?i)error", line))[:400]
        raise OSError(f"{Path(command[0]).stem} failed, so the site was not built: {cause}")


def _settle(draft: Path, place: Path) -> None:
    try:
        draft.rename(place)
    except OSError:
        if not place.is_dir():  # Otherwise another run has just made the same.
            raise
