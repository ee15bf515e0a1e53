"""The page's figures are those of `report`, `hist` and `jobs`; a pack shows nothing that it should not."""
import re
import unittest
import zipfile

import sample
from markup import Tables


def all_text(folder):
    with zipfile.ZipFile(folder / "review.xlsx") as workbook:
        parts = [workbook.read(name).decode() for name in workbook.namelist()]
    return "".join([*parts, (folder / "review.html").read_text()])


class FiguresTest(unittest.TestCase):
    page = Tables(sample.review() / "review.html")

    def assert_agrees(self, shown, reported, keys, own_columns=()):
        self.assertEqual({tuple(row[key] for key in keys) for row in shown}, set(reported))
        for row in shown:
            expected = reported[tuple(row[key] for key in keys)]
            columns = [name for name in row if name not in own_columns]
            self.assertEqual([row[name] for name in columns], [expected[name] for name in columns], columns)

    def test_rankings_equal_reports(self):
        for section, (_, keys, options) in sample.RANKINGS.items():
            with self.subTest(section):
                self.assert_agrees(self.page.of[section][0], sample.report(keys, *options), keys, ["department"])

    def test_headlines_equal_the_report_of_all(self):
        overall = sample.report(["all"], *sample.COMPARED)["all",]
        shown = {name: value for name, value in self.page.facts.items() if name in overall}
        shown |= {name: value for name, value in self.page.of["summary"][0][0].items() if name != "against"}
        self.assertGreater(len(shown), 15)
        self.assertEqual(shown, {name: overall[name] for name in shown})

    def test_the_months_add_up_to_the_year(self):
        year = ("--since", "2024-12", "--until", "2025-11")
        months = self.page.of["trend"][0]
        self.assertEqual([month["month"] for month in months], ["2025-10", "2025-11"])
        self.assert_agrees(months, sample.report(["month"], *year), ["month"], ["days_without_data"])
        whole = sample.report(["all"], *year)["all",]
        for name in "core_hours", "gpu_hours", "idle_core_hours", "wasted_hours", "lost_core_hours", "cost":
            self.assertAlmostEqual(sum(float(month[name]) for month in months), float(whole[name]), 3, name)

    def test_worst_jobs_equal_the_list_of_jobs(self):
        jobs = sample.rows("jobs", *sample.NOVEMBER, "--columns", "all", "--sort", "wasted_hours")
        shown = self.page.of["worst_jobs"][0]
        self.assertEqual(shown[0]["job_id"], next(job["job_id"] for job in jobs if job["user"] != "u026"))  # Mended.
        ids = {row["job_id"] for row in shown}
        listed = {(job["job_id"],): job | {"name": job["name"].lstrip("'")} for job in jobs if job["job_id"] in ids}
        self.assert_agrees(shown, listed, ["job_id"])

    def test_budgets_count_use_from_their_start(self):
        for budget in self.page.of["budgets"][0]:
            used = sample.report(["account"], "--since", budget["start"], "--until", "2025-11")
            column = "gpu_hours" if budget["resource"] == "GPU-hours" else "core_hours"
            self.assertEqual(budget["used_hours"], used.get((budget["account"],), {column: "0"})[column])

    def test_the_review_is_the_same_on_one_thread(self):
        self.assertEqual((sample.review("--threads=1") / "review.html").read_text(),
                         (sample.review() / "review.html").read_text())

    def test_a_pack_holds_one_account_alone(self):
        packs = sample.review("--per-account") / "accounts"
        members = sample.report(["account", "user"], *sample.NOVEMBER)
        for account in {account for account, _ in members}:
            own = {name for key in members if key[0] == account for name in key}
            words = set(re.findall(r"\w+", all_text(packs / account)))
            self.assertEqual(words & {name for key in members for name in key}, own)
        self.assert_agrees(Tables(packs / "astro/review.html").of["users"][0],
                           sample.report(["user"], *sample.COMPARED, "--account", "astro"), ["user"])

    def test_pseudonyms_hide_people_and_job_names_and_are_stable(self):
        folder = sample.review("--anonymize", "--per-account")
        jobs = sample.rows("jobs", "--columns", "user,name,workload")
        secrets = {text for job in jobs for text in job.values()} | {"example.org"}
        self.assertTrue(any(f">{secret}<" in all_text(sample.review()) for secret in secrets))
        for pack in folder, folder / "accounts/astro":
            text = all_text(pack)
            self.assertEqual({secret for secret in secrets if re.search(rf"[>@]{re.escape(secret)}[<,]", text)}, set())
            self.assertNotRegex(text, r"\bu0\d\d\b")
        users, own = (Tables(pack / "review.html").of["users"][0] for pack in (folder, folder / "accounts/astro"))
        self.assertEqual([row["core_hours"] for row in users], [row["core_hours"] for row in self.page.of["users"][0]])
        self.assertLess({row["user"] for row in own}, {row["user"] for row in users})
