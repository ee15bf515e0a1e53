"""Clicks through the page in headless Chromium."""
import base64
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

import sample
from markup import Tables

AXE = Path(__file__).parent / "node_modules/axe-core/axe.min.js"


def every_kind_of_page():
    commands = {"report": ["report", "--by", "user"], "job": ["job", "481941"], "hist": ["hist", "cpu_eff"],
                "findings": ["findings"], "capacity": ["capacity"], "advice": ["advise"]}
    review = sample.review("--per-account")
    for name, words in commands.items():
        sample.effarchive(*words, "-o", f"{name}.html")
    sample.effarchive("review", "--year", "2025", "--usage", "-o", ".")
    return [review / "review.html", review / "accounts/astro/review.html",
            *(sample.FOLDER / f"{name}.html" for name in [*commands, "usage"])]


class PageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        for flag in "--headless=new", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1500,1000":
            options.add_argument(flag)
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")  # The page must work offline.
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.browser.set_script_timeout(300)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        self.emulate(1400)
        self.browser.get("about:blank")
        self.browser.get((sample.review() / "review.html").as_uri())

    def emulate(self, width, scheme="light"):
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                     {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False})
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                     {"features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def expect(self, section, name, values):
        """The page follows its address a moment later."""
        WebDriverWait(self.browser, 60, 0.05).until(lambda _: set(self.column(section, name)) == values)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def find(self, selector):
        element = self.browser.find_element(By.CSS_SELECTOR, selector)
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def follow(self, section, text):
        link = self.find(f"#{section}").find_element(By.LINK_TEXT, text)
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", link)
        link.click()

    def column(self, section, name):
        """Of the rows that are visible."""
        return self.browser.execute_script("""
            const header = document.querySelector(arguments[0]);
            return [...header.closest("table").tBodies[0].rows].filter((row) => row.offsetParent)
                .map((row) => row.cells[header.cellIndex]).map((cell) => cell.dataset.value ?? cell.textContent);
        """, f"#{section} th[data-name={name}]")

    def test_drills_down_to_findings_advice_and_jobs_and_comes_back(self):
        self.follow("accounts", "astro")
        self.expect("members", "user", {"u014", "u017", "u019"})
        self.follow("members", "u014")
        self.expect("worst_jobs", "name", set(sample.HOSTILE_NAMES))
        for section in "findings", "advice":
            self.expect(section, "user", {"u014"})
        self.assertEqual(self.browser.title, "Cedar: Allocation review, November 2025")
        address = self.browser.current_url
        self.browser.back()
        self.expect("members", "user", {"u014", "u017", "u019"})
        self.browser.get("about:blank")
        self.browser.get(address)
        self.expect("findings", "user", {"u014"})
        self.find("nav .scope").click()
        WebDriverWait(self.browser, 60).until(lambda _: len(self.column("worst_jobs", "name")) == 25)

    def test_a_filter_lives_in_the_address(self):
        Select(self.find("select[name=partition]")).select_by_value("gpu")
        self.expect("tenants", "partition", {"gpu"})
        self.assertTrue(self.browser.current_url.endswith("?partition=gpu"))
        self.assertIn("Not divided by partition", self.find("#users .tools").text)

    def test_tab_passes_through_and_enter_sorts(self):
        self.browser.execute_script("""
            window.seen = new Set();
            addEventListener("focusin", (event) => seen.add(event.target));
            window.controls = [...document.querySelectorAll("a, button, input, select")]
                .filter((one) => one.offsetParent);
        """)
        count = self.browser.execute_script("return controls.length")
        webdriver.ActionChains(self.browser).send_keys(Keys.TAB * count).perform()
        self.assertEqual(self.browser.execute_script("return controls.filter((one) => !seen.has(one)).length"), 0)
        self.find("#accounts th[data-name=account] button").send_keys(Keys.ENTER)
        self.assertEqual(self.column("accounts", "account"), sorted(self.column("accounts", "account")))

    def test_what_to_act_on_is_on_the_first_screen(self):
        bottom = "return document.querySelector('#summary .facts').getBoundingClientRect().bottom"
        self.assertLess(self.browser.execute_script(bottom), 700)

    def test_the_pdf_has_every_row_and_the_summary_on_two_sheets(self):
        pdf = self.browser.execute_cdp_cmd("Page.printToPDF", {"preferCSSPageSize": True})["data"]
        text = subprocess.run(["pdftotext", "-layout", "-", "-"], input=base64.b64decode(pdf), capture_output=True,
                              check=True).stdout.decode()
        self.assertRegex(text.split("\f")[2], r"^\s*Budgets")
        page = Tables(sample.review() / "review.html")
        for section, name in ("worst_jobs", "job_id"), ("arrays", "array"):
            rows = {row[name] for row in page.of[section][0]}
            self.assertEqual(rows - set(re.findall(r"^\f? *(\d\S*)", text, re.MULTILINE)), set())
        self.assertGreater(len(page.of["worst_jobs"][0]), 25)

    def test_every_page_fits_and_is_accessible(self):
        for page in every_kind_of_page():
            self.browser.get(page.as_uri())
            self.browser.execute_script(AXE.read_text())
            for width, scheme in (390, "dark"), (1400, "light"):
                with self.subTest(page=page.name, width=width):
                    self.emulate(width, scheme)
                    self.assertEqual(self.browser.execute_script("""
                        return [...document.querySelectorAll("html, .table, pre")]
                            .filter((one) => one.scrollWidth > one.clientWidth + 1)
                            .map((one) => `${one.closest("section")?.id}: ${one.scrollWidth}`)"""), [])
                    self.assertEqual(self.browser.execute_async_script("""
                        axe.run({resultTypes: ["violations"]}).then((found) => arguments[0](found.violations
                            .filter((one) => ["serious", "critical"].includes(one.impact))
                            .map((one) => `${one.id}: ${one.nodes[0].html} ${one.nodes[0].failureSummary}`)))"""), [])

    def test_a_report_has_a_chart_and_names_its_period(self):
        sample.effarchive("report", "-o", "accounts.html")
        self.browser.get((sample.FOLDER / "accounts.html").as_uri())
        self.assertRegex(self.browser.title, r"2025-\d\d-\d\d to 2025-")
        self.assertIn("astro", self.find("figure svg").text)

    def test_sorts_by_value_with_the_unknown_last(self):
        self.find("#accounts th[data-name=core_hours]").click()
        hours = [float(value) for value in self.column("accounts", "core_hours")]
        self.assertEqual(hours, sorted(hours, reverse=True))
        for _ in range(2):
            self.find("#accounts th[data-name=rank]").click()
        ranks = self.column("accounts", "rank")
        self.assertEqual((ranks[0], ranks[-1]), ("1", "---"))

    def test_searches_and_hides_a_total_that_would_mislead(self):
        self.find("#users input").send_keys("U02")
        users = self.column("users", "user")
        self.assertEqual(set(users), {user for user, in sample.report(["user"], *sample.NOVEMBER) if "u02" in user})
        self.assertFalse(self.find("#users tfoot").is_displayed())

    def test_shows_a_long_table_whole_on_request(self):
        self.find("#worst_jobs .more").click()
        self.assertGreater(len(self.column("worst_jobs", "name")), 80)
