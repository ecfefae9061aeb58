from tests.authoring.conftest import warm_launchers  # noqa: F401
