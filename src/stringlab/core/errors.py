"""Tell bad input from a bug: any error but an InputError or an OSError is stringlab's fault."""


class InputError(ValueError):
    """The user's input cannot be used. The message names the cause."""


def own_fault(error: BaseException) -> str:
    """Describe an error that no input should cause, with the last line of ours that it passed."""
    location = ""
    entry = error.__traceback__
    while entry:
        file = entry.tb_frame.f_code.co_filename.replace("\\", "/")
        if "stringlab/" in file:
            location = f", in {file.rpartition('stringlab/')[2]} line {entry.tb_lineno}"
        entry = entry.tb_next
    details = f"{type(error).__name__}: {error}{location}"
    return f"a fault in stringlab itself, not in your files ({details})"
