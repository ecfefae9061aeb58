"""The main jobs in Firefox. Playwright drives only its own build of it, so Selenium does here."""

import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.helpers import needs
from tests.web.conftest import PATIENCE_MS
from tests.web.homeworks import ANSWER, homework, publish, triple
from tests.web.hosts import Redirect, odd_host

pytestmark = [needs("firefox-esr"), needs("geckodriver"), needs("npm")]


class Learner:
    """Each action waits for what it needs, as Playwright's do."""

    def __init__(self, driver):
        self.driver = driver
        self.wait = WebDriverWait(driver, PATIENCE_MS / 1000, 0.1, [StaleElementReferenceException])

    def see(self, selector, words=""):
        def found(driver):
            elements = driver.find_elements(By.CSS_SELECTOR, selector)
            return next((e for e in elements if e.is_displayed() and words in e.text), None)

        return self.wait.until(found, f"no {selector} says {words!r}")

    def press(self, label):
        self.see("a, button", label).click()

    def choose_file(self, selector, path):
        self.driver.find_element(By.CSS_SELECTOR, selector).send_keys(str(path))


@pytest.fixture
def learner(tmp_path, monkeypatch):
    monkeypatch.setenv("SE_OFFLINE", "true")  # Selenium must never look for a driver to download.
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    for argument in "--headless", "--width=1280", "--height=900":
        options.add_argument(argument)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path))
    with webdriver.Firefox(
        options, webdriver.FirefoxService(shutil.which("geckodriver"))
    ) as driver:
        yield Learner(driver)


def test_a_learner_works_through_a_course(learner, tmp_path):
    publish(tmp_path / "cs 1", homework(), homework(triple, title="Homework 5", file="hw5.py"))
    mine = tmp_path / "mine.py"
    with odd_host(tmp_path) as host:
        host.rule = {"/cs%201/": Redirect("/cs%201/index.html")}.get
        learner.driver.get(f"{host.address}/cs 1/")
        learner.see("#offline", "works offline")

    # The host is gone from here on.
    learner.press("Homework 4")
    learner.see("#notices", "stored copy")
    mine.write_text("def double(n):\n    while n:\n        n = +n\n")
    learner.choose_file("#file", mine)
    learner.see("#editor", "while n")
    learner.press("Check")
    learner.see("#results", "double(1)")
    learner.press("Step through it")
    learner.press("Next")
    learner.see(".lit-step")

    mine.write_text(ANSWER)
    learner.choose_file("#file", mine)
    learner.see("#editor", "n + n")
    learner.see("#call").send_keys("print(double(int(input())))", Keys.ENTER)
    learner.see("#screen input").send_keys("21", Keys.ENTER)
    learner.see("#screen", "42")
    learner.press("Check")
    learner.see("#score", "5 / 5")
    learner.see("#course").click()
    learner.see("#assignments", "5 / 5")
    learner.press("Export all my work")
    [export] = learner.wait.until(lambda _: [p for p in tmp_path.glob("*.json") if p.read_text()])

    learner.press("Homework 4")
    learner.see(".cm-line").click()
    keys = webdriver.ActionChains(learner.driver)
    keys.key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL).send_keys("oops").perform()
    learner.see("#editor", "oops")
    learner.driver.get(learner.driver.current_url)  # Its refresh() goes round the stored copy.
    assert learner.see(".cm-content").text == "oops"
    learner.press("Versions")
    learner.see("#own-versions", "Before a large deletion")
    learner.choose_file("#import-file", export)
    learner.see("#notices", "Kept your code here for Homework 4")
    assert learner.see(".cm-content").text == "oops"
