"""Headless Chromium, driven by real clicks, taps and keys."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

WIDE, PHONE = (1400, 900), (390, 750)


class Browser:
    def __init__(self, driver: webdriver.Chrome, screenshots: Path | None) -> None:
        self.driver, self.screenshots = driver, screenshots

    def find(self, selector: str) -> WebElement:
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def count(self, selector: str) -> int:
        return len(self.driver.find_elements(By.CSS_SELECTOR, selector))

    def link(self, text: str) -> str:
        return str(self.driver.find_element(By.LINK_TEXT, text).get_property("href"))

    def expect(self, what: str, condition: Callable[[], object]) -> Any:
        passing = NoSuchElementException, StaleElementReferenceException
        return WebDriverWait(self.driver, 20, 0.05, passing).until(
            lambda _: condition(), f"expected {what}"
        )

    def shows(self, selector: str, words: str) -> None:
        self.expect(f"{words!r} in {selector}", lambda: words in self.find(selector).text)

    def open(self, url: str, size: tuple[int, int]) -> None:
        send, is_phone = self.driver.execute_cdp_cmd, size == PHONE
        screen = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        send("Emulation.setDeviceMetricsOverride", screen)
        send("Emulation.setTouchEmulationEnabled", {"enabled": is_phone})
        self.driver.get(url)

    def script(self, text: str, *arguments: object) -> Any:
        return self.driver.execute_script(text, *arguments)

    def press(self, *keys: str) -> None:
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def click(self, selector: str) -> None:
        self.point_at(selector, click=True)

    def point_at(self, selector: str, finger: bool = False, click: bool = False) -> None:
        """At a corner, where a free cell has no outline. A finger always taps."""
        locate = """
            const element = document.querySelector(arguments[0]);
            if (!element) return null;
            const corner = ({ x, y, width, height }) => [x + 0.15 * width, y + 0.15 * height];
            const at = () => corner(element.getBoundingClientRect());
            if (!element.contains(document.elementFromPoint(...at()))) {
                element.scrollIntoView({ block: "center" });
            }
            return at();"""
        x, y = self.expect(selector, lambda: self.script(locate, selector))
        send, point = self.driver.execute_cdp_cmd, {"x": x, "y": y}
        if finger:
            send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
            send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            return
        send("Input.dispatchMouseEvent", {"type": "mouseMoved", **point})
        for step in ("mousePressed", "mouseReleased") if click else ():
            button = {"button": "left", "clickCount": 1}
            send("Input.dispatchMouseEvent", {"type": step, **point, **button})

    def shoot(self, name: str) -> None:
        """Whatever is worth a screenshot must also fit the window."""
        page = "document.documentElement"
        fits = f"return {page}.scrollWidth <= {page}.clientWidth"
        self.expect(f"{name} to fit", lambda: self.script(fits))
        if self.screenshots:
            self.driver.save_screenshot(self.screenshots / f"{name}.png")


@contextmanager
def chromium(screenshots: Path | None) -> Iterator[Browser]:
    if not (path := shutil.which("chromedriver")):
        sys.exit("chromedriver is missing: on Debian, install chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    # Chromium's sandbox does not start for root, as whom a container runs this.
    for flag in "--headless", "--no-sandbox", "--disable-dev-shm-usage":
        options.add_argument(flag)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(path)) as driver:
        yield Browser(driver, screenshots)
        log = driver.execute("getLog", {"type": "browser"})["value"]
        if errors := [entry for entry in log if entry["source"] != "network"]:
            sys.exit(f"a script failed: {errors}")
