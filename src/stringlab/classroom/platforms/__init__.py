"""The learning platforms. A new one is a module here, and a line below."""

from . import autolab, blackboard, brightspace, canvas, github, gradescope, moodle

# Where two claim the same files, the first wins: so those whose names are least often met by
# chance come first.
PLATFORMS = {
    platform.name: platform
    for platform in (
        moodle.PLATFORM,
        brightspace.PLATFORM,
        blackboard.PLATFORM,
        gradescope.PLATFORM,
        github.PLATFORM,
        autolab.PLATFORM,
        canvas.PLATFORM,
    )
}
