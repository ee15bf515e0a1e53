"""Letters, as Python's own email package reads them."""
import csv
import email
import email.policy
import io
import re
import unittest

from sample import FOLDER, HEADER, SAMPLE_DATA, effarchive

READ = ("--read", SAMPLE_DATA / "sacct", "--read", SAMPLE_DATA / "sinfo")
NAME = "Ÿ 山田 Иванова-مريم, \"the <b>third</b>\" " * 3


def settings(name, text):
    (FOLDER / name).write_text(text)
    return "--config", FOLDER / name


def letters(folder, *options):
    effarchive("letters", "-o", folder, *options)
    return {file.stem: email.message_from_bytes(file.read_bytes(), policy=email.policy.strict)
            for file in (FOLDER / folder).glob("*.eml")}


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


class Letters(unittest.TestCase):
    def assert_sound(self, letter):
        for part in letter.walk():
            self.assertEqual(part.defects, [])
            self.assertEqual([header.defects for header in part.values() if header.defects], [])
        self.assertEqual([part.get_content_type() for part in letter.iter_parts()], ["text/plain", "text/html"])

    def test_each_speaks_of_its_own_user_alone(self):
        drafts = letters("own", "--month", "2025-11", *READ)
        self.assertLessEqual({"u013", "u014", "u023", "u027"}, set(drafts))
        self.assertFalse({"u003", "u005", "u012", "u026"} & set(drafts))
        for user, letter in drafts.items():
            self.assert_sound(letter)
            self.assertEqual(set(re.findall(r"u0\d\d", letter.get_body(["plain"]).get_content())), {user})
        self.assertIn("\n#SBATCH --cpus-per-task=1\n", drafts["u014"].get_body(["plain"]).get_content())

    def test_an_accepted_workload_gets_none(self):
        config = settings("accepted.toml", '[accepted.u014."*"]\nreason = "licence"\nuntil = 2026-01-31\n')
        self.assertNotIn("u014", letters("accepted", "--month", "2025-11", *READ, *config))

    def test_names_in_any_script_add_no_header(self):
        (FOLDER / "book.csv").write_text('People\nLogin;E-mail;Name\nu014;a@example.org;"Åsa 山田"\n'
                                         f'u023;b@example.org;"{NAME.replace(chr(34), 2 * chr(34))}'
                                         '\nBcc: c@example.org"\n')
        (FOLDER / "letter.txt").write_text("Subject: Hej {name}\n\nHej {name}!\n\n{changes}\n")
        (FOLDER / "odd.txt").write_text(
            HEADER + f"1|cedar|../x y|astro|cpu|{'<' * 3000}{{name}}|COMPLETED|2025-11-03T00:00:00|2025-11-03T00:00:00"
            "|2025-11-04T00:00:00|1-00:00:00|cpu=32,mem=1M,node=1|1-00:00:00|\n")
        config = settings("book.toml", '[letters]\nfrom = "Räknecentrum <help@example.org>"\naddresses = "book.csv"\n'
                                       'template = "letter.txt"\n')
        drafts = letters("names", "--month", "2025-11", *READ, "--read", "odd.txt", *config)
        for letter in drafts.values():
            self.assert_sound(letter)
            self.assertIsNone(letter["Bcc"])
        self.assertEqual(drafts["u014"]["Subject"], "Hej Åsa 山田")
        self.assertEqual(drafts["u014"]["To"].addresses[0].display_name, "Åsa 山田")
        self.assertEqual([one.addr_spec for one in drafts["u023"]["To"].addresses], ["b@example.org"])
        self.assertIsNone(drafts["%2E.%2Fx%20y"]["To"])
        self.assertNotIn("<<", drafts["%2E.%2Fx%20y"].get_body(["html"]).get_content())

    def test_the_log_enforces_a_pause_and_the_pi_gets_the_second(self):
        october, november = (("--month", month, "--user", "u014", *READ) for month in ("2025-10", "2025-11"))
        account = rows(effarchive("report", *november, "--format", "csv"))[0]["account"]
        config = settings("pi.toml", f'[letters]\npause_days = 0\n[letters.pis]\n{account} = "pi@example.org"\n')
        log = FOLDER / "twice" / "log.csv"
        self.assertIsNone(letters("twice", *october, *config)["u014"]["Cc"])
        header, row = log.read_text().splitlines()
        log.write_text(f"{header},Reply\n{row},will do\n")
        letters("twice", *october, *config)
        letters("twice", *november)
        self.assertEqual(len(rows(log.read_text())), 1)
        self.assertEqual(letters("twice", *november, *config)["u014"]["Cc"], "pi@example.org")
        self.assertEqual([row["reply"] for row in rows(log.read_text())], ["will do", ""])

    def test_the_follow_up_finds_who_mended(self):
        letters("october", "--month", "2025-10", *READ)
        later = ("--month", "2025-11", *READ)
        table = effarchive("letters", "--follow-up", "-o", "october", *later, "--format", "csv")
        found = {row["user"]: row for row in rows(table)}
        self.assertEqual((found["u026"]["outcome"], found["u014"]["outcome"]), ("cured", "the same"))
        self.assertEqual(float(found["u014"]["won_back_hours"]), 0)
        total = sum(float(row["won_back_hours"]) for row in found.values())
        self.assertGreater(total, 1000)
        effarchive("review", *later, "--letters", "october", "-o", "followed")
        self.assertIn(f"{total:,.0f} core-hours were won back", (FOLDER / "followed" / "review.html").read_text())
