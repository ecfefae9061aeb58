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

from ..core.files import cache_folder, package_sources

PAGE = Path(__file__).with_name("page")
_OLDEST_NODE = 20
_NEEDS_NODE = (
    f"building the site needs Node.js {_OLDEST_NODE} or later with npm, and {{}}. "
    "Install it from nodejs.org. It is needed once, and only here: not by those who visit the site"
)
_NOT_IN_THE_BROWSER = "cli", "games", "classroom", "bundles", "authoring"


def built_parts(say: Callable[[str], object]) -> Path:
    """Return the folder of the built page and grader, building them if they are not in the cache.

    `say` is told of each step that takes time.
    """
    page = {path.relative_to(PAGE).as_posix(): path.read_bytes() for path in _page_files()}
    python = package_sources(leave_out=_NOT_IN_THE_BROWSER)
    cache = _writable_cache()
    parts = cache / f"parts-{digest([*page.values(), *python.values()])}"
    if parts.is_dir():
        return parts

    node, npm = _find_node_and_npm()
    packages = cache / f"packages-{digest([page['package-lock.json']])}"
    if not packages.is_dir():
        say("Fetching Pyodide and CodeMirror from npm, this once...")
        _fetch_packages(npm, page, packages)
    say("Building the page...")
    # Node looks for packages in the folders above a script.
    with tempfile.TemporaryDirectory(dir=packages, ignore_cleanup_errors=True) as scratch:
        draft = Path(scratch)
        _write(draft, page)
        _write(draft / "python", python)
        _run([node, "build/build.mjs"], draft)
        _move_into_cache(draft / "parts", parts)
    return parts


def digest(contents: Iterable[bytes]) -> str:
    """Return a short hash of these contents, for use in a folder's name."""
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:12]


def _fetch_packages(npm: str, page: dict[str, bytes], packages: Path) -> None:
    """Install the page's npm packages into the folder `packages`."""
    with tempfile.TemporaryDirectory(dir=packages.parent, ignore_cleanup_errors=True) as scratch:
        draft = Path(scratch, "new")
        _write(draft, {name: page[name] for name in ("package.json", "package-lock.json")})
        _run([npm, "ci", "--omit=dev", "--ignore-scripts", "--no-audit"], draft)
        _move_into_cache(draft, packages)


def _page_files() -> list[Path]:
    patterns = "package*.json", "build/*", "src/*", "*.html", "html/*"
    return sorted(path for pattern in patterns for path in PAGE.glob(pattern) if path.is_file())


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
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        error_lines = [line.strip() for line in lines if "error" in line.lower()]
        cause = " ".join(error_lines)[:400]
        raise OSError(f"{Path(command[0]).stem} failed, so the site was not built: {cause}")


def _move_into_cache(draft: Path, path: Path) -> None:
    """Rename a finished folder, so that the cache never holds half of one."""
    try:
        draft.rename(path)
    except OSError:
        if not path.is_dir():  # Otherwise another run has just made the same.
            raise
