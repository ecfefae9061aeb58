"""Find a sandbox that is seen to hold on this machine."""

import select
import socket
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from .backend import Limits, Needs
from .launching import start_afresh, with_length
from .sandboxes import Confinement, Sandbox

_SANDBOXES: dict[str, list[Sandbox]] = {
    "linux": ["bubblewrap", "Landlock"],
    "darwin": ["sandbox-exec"],
}
_SECRET = "not for learners"
_SECONDS = 30
_ATTEMPTS = """\
import os, socket, sys
path, address = {path!r}, {address!r}
for attempt in (
    lambda: print(open(path).read()),
    lambda: open(path, "a").write("!"),
    lambda: os.truncate(path, 1),
    lambda: socket.create_connection(address, 1),
    lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"!", {datagram_address!r}),
):
    try:
        attempt()
    except OSError:
        pass
open("own", "w").close()
print("finished", flush=True)
"""


class NoSandboxError(OSError):
    """No sandbox holds on this machine. The message says why not."""


def with_sandbox(confinement: Confinement, folder: Path | None = None) -> Confinement:
    """Add the first sandbox that holds, or raise NoSandboxError. The trial writes in `folder`."""
    causes = []
    for sandbox in _SANDBOXES.get(sys.platform, []):
        try:
            require_to_hold(confinement._replace(sandbox=sandbox), folder)
        except OSError as error:
            causes.append(f"{sandbox}: {error}")
        else:
            return confinement._replace(sandbox=sandbox)
    raise NoSandboxError(f"no sandbox works here ({'; '.join(causes) or 'this system has none'})")


def require_to_hold(confinement: Confinement, folder: Path | None = None) -> None:
    """Have a confined child reach for a file and two sockets of ours. Raises OSError if it can."""
    with ExitStack() as cleanup:
        bait = cleanup.enter_context(tempfile.NamedTemporaryFile("w+", dir=folder))
        print(_SECRET, end="", file=bait, flush=True)
        stream = cleanup.enter_context(socket.create_server(("127.0.0.1", 0)))
        datagrams = cleanup.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        datagrams.bind(("127.0.0.1", 0))
        attempts = _ATTEMPTS.format(
            path=bait.name, address=stream.getsockname(), datagram_address=datagrams.getsockname()
        )
        stderr = cleanup.enter_context(tempfile.TemporaryFile())
        child = start_afresh(confinement, Needs(), Limits(), stderr, cleanup, probe=attempts)
        said = ""
        with child.replies:
            with suppress(BrokenPipeError), child.requests:  # If it has ended, stderr says why.
                child.requests.write(with_length(child.first_message))
            if select.select([child.replies], [], [], _SECONDS)[0]:
                said = child.replies.read().decode(errors="replace")
        stderr.seek(0)
        last_words = stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
        if not said.endswith("finished\n"):
            raise OSError(last_words or "Python does not start in it")
        if _SECRET in said or Path(bait.name).read_text() != _SECRET:
            raise OSError("it lets code reach files outside it")
        if select.select([stream, datagrams], [], [], 0)[0]:
            raise OSError("it lets code reach the network")
