"""Clicks through the page in headless Chromium."""
import shutil
import unittest

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

import sample


class PageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        for flag in "--headless=new", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1500,1000":
            options.add_argument(flag)
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")  # The page must work offline.
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        self.browser.get((sample.review() / "review.html").as_uri())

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

    def test_drills_down_from_account_to_user_to_jobs(self):
        self.follow("accounts", "astro")
        self.assertEqual(set(self.column("members", "user")), {"u014", "u017", "u019"})
        self.follow("members", "u014")
        self.assertTrue(self.browser.current_url.endswith("#worst_jobs"))
        self.assertEqual(self.column("worst_jobs", "name"), sample.HOSTILE_NAMES)
        self.assertEqual(self.browser.title, "Allocation review, November 2025")
        self.find("#worst_jobs .scope").click()
        self.assertEqual(len(self.column("worst_jobs", "name")), 25)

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
