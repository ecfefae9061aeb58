"""Why bubblewrap cannot start on a machine, and what its administrator can do about it."""

from pathlib import Path
from typing import NamedTuple

_SECCOMP_FILTER = "Seccomp:\t2"
_REFUSAL_WORDS = "namespace", "uid map", "RTM_NEWADDR", "not permitted", "Permission denied"
_DOCKER_OPTIONS = "--security-opt seccomp=unconfined --security-opt apparmor=unconfined"
_APPARMOR_STEPS = (
    "sudo apt install apparmor-profiles && "
    "sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && "
    "sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"
)


class Machine(NamedTuple):
    """The settings that can keep bubblewrap from making its namespaces."""

    is_container: bool = False
    has_seccomp_filter: bool = False
    has_no_user_namespaces: bool = False
    has_namespaces_only_for_root: bool = False
    has_apparmor_restriction: bool = False


def this_machine(root: Path = Path("/")) -> Machine:
    """Read the settings of the machine whose files are under `root`."""

    def setting(path: str) -> str:
        try:
            return (root / "proc" / path).read_text("utf-8", "replace").strip()
        except OSError:
            return ""  # Not every kernel has every setting.

    return Machine(
        is_container=(root / ".dockerenv").exists() or (root / "run/.containerenv").exists(),
        has_seccomp_filter=_SECCOMP_FILTER in setting("self/status"),
        has_no_user_namespaces=setting("sys/user/max_user_namespaces") == "0",
        has_namespaces_only_for_root=setting("sys/kernel/unprivileged_userns_clone") == "0",
        has_apparmor_restriction=setting("sys/kernel/apparmor_restrict_unprivileged_userns") == "1",
    )


def explain_failure(said: str, machine: Machine) -> str:
    """Return the cause and its remedy, or else bubblewrap's own words, which can mislead."""
    if not any(words in said for words in _REFUSAL_WORDS):
        return said
    on_host = " on the container's host" if machine.is_container else ""
    if machine.has_no_user_namespaces:
        return (
            "user namespaces are off, as user.max_user_namespaces is 0; "
            f"to turn them on, run `sudo sysctl -w user.max_user_namespaces=15000`{on_host}"
        )
    # A seccomp filter stops the very first step. AppArmor lets that pass, and stops a later one.
    is_first_step = "namespace" in said and "No space" not in said and "ENOSPC" not in said
    if machine.is_container and machine.has_seccomp_filter and is_first_step:
        return (
            "the container's seccomp profile forbids new namespaces; grade outside the "
            f"container, or start it with `{_DOCKER_OPTIONS}`, which loosens its own confinement"
        )
    if machine.has_namespaces_only_for_root and is_first_step:
        return (
            "only root may make user namespaces; "
            f"to allow them, run `sudo sysctl -w kernel.unprivileged_userns_clone=1`{on_host}"
        )
    if machine.is_container:
        return f"{said}; the container may forbid it, so grade outside the container"
    if machine.has_apparmor_restriction:
        return (
            "AppArmor restricts user namespaces, as on Ubuntu 24.04; "
            f"to load its profile for bubblewrap, run `{_APPARMOR_STEPS}`"
        )
    return said
