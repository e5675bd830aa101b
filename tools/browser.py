"""A headless browser, driven by real clicks, taps and keys."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

#: Viewport sizes, without the browser's own bars. ZOOMED is 1280 by 720 at 400% zoom.
WIDE, LAPTOP, PHONE, SIDEWAYS, ZOOMED = (1400, 900), (1366, 650), (390, 664), (844, 340), (320, 180)

_SETTLE = "document.getAnimations().forEach((it) => it instanceof CSSAnimation || it.finish());"


class Browser:
    def __init__(
        self, driver: webdriver.Chrome | webdriver.Firefox, screenshots: Path | None
    ) -> None:
        self.driver, self.screenshots, self.is_phone = driver, screenshots, False

    def find(self, selector: str) -> WebElement:
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def count(self, selector: str) -> int:
        return len(self.driver.find_elements(By.CSS_SELECTOR, selector))

    def link(self, text: str) -> str:
        return str(self.driver.find_element(By.LINK_TEXT, text).get_property("href"))

    def expect(self, what: str, condition: Callable[[], object]) -> Any:
        """Wait for a condition. The limit is generous, so that a busy machine still passes."""
        ignored = NoSuchElementException, StaleElementReferenceException
        return WebDriverWait(self.driver, 120, 0.05, ignored).until(
            lambda _: condition(), f"expected {what}"
        )

    def shows(self, selector: str, words: str) -> None:
        self.expect(f"{words!r} in {selector}", lambda: words in self.find(selector).text)

    def open(self, url: str, size: tuple[int, int]) -> None:
        self.is_phone, viewport = size in (PHONE, SIDEWAYS), {"width": size[0], "height": size[1]}
        if isinstance(self.driver, webdriver.Firefox):
            window = self.driver.current_window_handle
            self.driver.browsing_context.set_viewport(context=window, viewport=viewport)
        else:
            send, screen = self.driver.execute_cdp_cmd, {"deviceScaleFactor": 1, "mobile": False}
            send("Emulation.setDeviceMetricsOverride", viewport | screen)
            send("Emulation.setTouchEmulationEnabled", {"enabled": self.is_phone})
        self.driver.get(url)

    def script(self, text: str, *arguments: object) -> Any:
        return self.driver.execute_script(text, *arguments)

    def run_on_every_page(self, text: str) -> None:
        """Run a script before each page's own scripts, in the current window."""
        if isinstance(self.driver, webdriver.Firefox):
            self.driver.script.pin(f"() => {{ {text} }}")
        else:
            source = {"source": f"{{ {text} }}"}
            self.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", source)

    def press(self, *keys: str) -> None:
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def settle(self) -> None:
        """Skip to the end of every animation that has one."""
        self.script(_SETTLE)

    def click(self, selector: str) -> None:
        """Click with the mouse, or tap on a phone."""
        self._point_at(selector, presses=True)

    def hover(self, selector: str) -> None:
        """Point with the mouse. A finger cannot hover, so on a phone this is a tap."""
        self._point_at(selector, presses=self.is_phone)

    def _point_at(self, selector: str, presses: bool) -> None:
        """Aim near a corner, outside a free cell's outline."""
        locate = """
            const element = document.querySelector(arguments[0]);
            if (!element) return null;
            const corner = ({ x, y, width, height }) => [x + 0.15 * width, y + 0.15 * height];
            const at = () => corner(element.getBoundingClientRect()).map(Math.round);
            const isAtEdge = at()[1] > innerHeight - 8; // A tap there can miss the page.
            if (isAtEdge || !element.contains(document.elementFromPoint(...at()))) {
                element.scrollIntoView({ block: "center" });
            }
            return at();"""
        x, y = self.expect(selector, lambda: self.script(_SETTLE + locate, selector))
        kind = "touch" if self.is_phone else "mouse"
        pointer = PointerInput(kind, kind)  # type: ignore[no-untyped-call]
        actions: Any = ActionBuilder(self.driver, mouse=pointer, duration=0)
        actions.pointer_action.move_to_location(x, y)
        if presses:
            actions.pointer_action.pointer_down().pointer_up()
        actions.perform()

    def shoot(self, name: str) -> None:
        """Check that the page fits the window's width, and save a screenshot if asked to."""
        page = "document.documentElement"
        fits = f"return {page}.scrollWidth <= {page}.clientWidth"
        self.expect(f"{name} to fit", lambda: self.script(fits))
        if self.screenshots:
            self.settle()
            self.driver.save_screenshot(self.screenshots / f"{name}.png")


@contextmanager
def chromium(screenshots: Path | None, *, restricted: bool = False) -> Iterator[Browser]:
    """A `restricted` browser blocks cookies and asks for reduced motion."""
    if not (path := shutil.which("chromedriver")):
        sys.exit("chromedriver is missing: on Debian, install chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    # Chromium's sandbox does not start as root, and containers run this as root.
    for flag in "--headless", "--no-sandbox", "--disable-dev-shm-usage":
        options.add_argument(flag)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    if restricted:
        options.add_argument("--force-prefers-reduced-motion")
        options.add_experimental_option(
            "prefs", {"profile.default_content_setting_values.cookies": 2}
        )
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(path)) as driver:
        yield Browser(driver, screenshots)
        log = driver.execute("getLog", {"type": "browser"})["value"]
        if errors := [entry for entry in log if entry["source"] != "network"]:
            sys.exit(f"a script failed: {errors}")


@contextmanager
def firefox(screenshots: Path | None, *, restricted: bool = False) -> Iterator[Browser]:
    if not (path := shutil.which("geckodriver")):
        sys.exit("geckodriver is missing: install it and Firefox, for example from conda-forge")
    options, errors = webdriver.FirefoxOptions(), list[Any]()
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)
    if restricted:
        options.set_preference("ui.prefersReducedMotion", 1)
        options.set_preference("network.cookie.cookieBehavior", 2)
    options.enable_bidi = True
    options.unhandled_prompt_behavior = "ignore"
    with webdriver.Firefox(options, webdriver.FirefoxService(path)) as driver:
        driver.script.add_javascript_error_handler(errors.append)
        yield Browser(driver, screenshots)
        if errors:
            sys.exit(f"a script failed: {errors}")
