"""Whose fault it is. Anything but an InputError or an OSError is stringlab's own."""


class InputError(ValueError):
    """The user's input cannot be used. The message names the cause."""


def own_fault(error: BaseException) -> str:
    """A phrase for an error that no input should have been able to cause."""
    place, entry = "", error.__traceback__
    while entry:
        file = entry.tb_frame.f_code.co_filename.replace("\\", "/")
        if "stringlab/" in file:
            place = f", in {file.rpartition('stringlab/')[2]} line {entry.tb_lineno}"
        entry = entry.tb_next
    return (
        f"a fault in stringlab itself, not in your files ({type(error).__name__}: {error}{place})"
    )
