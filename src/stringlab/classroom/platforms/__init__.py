"""The learning platforms: how each names its downloads and lays out its gradebook.

To add one, write a module here that sets `PLATFORM = Platform(...)`, as platform.py describes, and
list it below. That also makes it a value of --layout. brightspace.py is a short example.
"""

from . import blackboard, brightspace, canvas, moodle
from .programming_platforms import AUTOLAB, CLASSROOM_50, GITHUB, GRADESCOPE

# Where two match the same files, the first wins. So those whose names are least often met by
# chance come first.
PLATFORMS = {
    platform.name: platform
    for platform in (
        moodle.PLATFORM,
        brightspace.PLATFORM,
        blackboard.PLATFORM,
        GRADESCOPE,
        GITHUB,
        CLASSROOM_50,
        AUTOLAB,
        canvas.PLATFORM,
    )
}
