"""What a learner does on the page, for the tests to share."""

from tests.web.browser import until_idle


def enter(page, code):
    """Give the prompt some code, and return what it adds to the screen."""
    page.fill("#call", code)
    page.click("#try >> text=Try")
    return last_entry(page)


def type_line(page, line):
    """Type a line for the running program, and return all of its screen."""
    page.keyboard.type(line)
    page.keyboard.press("Enter")
    return last_entry(page)


def last_entry(page):
    until_idle(page)
    return page.locator(".entry > pre").last.inner_text().strip().replace("\n\n", "\n")


def press_by_keyboard(page, label):
    """Tab to a button, and press it."""
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.matches('.cm-content')"):
            page.keyboard.press("Escape")
        elif page.evaluate("document.activeElement.textContent").startswith(label):
            page.keyboard.press("Enter")
            return until_idle(page)
    raise AssertionError(f"Tab never reaches {label}")


def type_at(page, line, text):
    """Type at the start of the editor's line that has this number."""
    page.focus(".cm-content")
    page.keyboard.press("Control+Home")
    for _ in range(line - 1):
        page.keyboard.press("ArrowDown")
    page.keyboard.insert_text(text)
