"""The workbook, as openpyxl reads it and as LibreOffice recalculates it."""
import datetime
import subprocess
import unittest
import warnings

import openpyxl

import sample
from markup import Tables

warnings.filterwarnings("ignore", ".*extension is not supported")  # Data bars, which openpyxl cannot keep.
PATH = sample.review() / "review.xlsx"


def plain(cell):
    """A cell in the units of CSV."""
    if isinstance(cell.value, datetime.timedelta):
        return cell.value.total_seconds()
    if isinstance(cell.value, datetime.datetime):
        return cell.value.strftime("%Y-%m" if cell.number_format == "yyyy-mm" else "%Y-%m-%d")
    if isinstance(cell.value, (int, float)):
        return cell.value * (100 if "%" in cell.number_format else 2**30 if "GiB" in cell.number_format else 1)
    return cell.value or ""


def filtered_rows(sheet):
    return sheet[sheet.auto_filter.ref][1:]


class WorkbookTest(unittest.TestCase):
    book = openpyxl.load_workbook(PATH, data_only=True)

    def assert_rows(self, sheet, expected):
        for cells, row in zip(filtered_rows(sheet), expected, strict=True):
            for cell, (name, text) in zip(cells, row.items(), strict=True):
                value = plain(cell)
                if text.lstrip("-").replace(".", "").isdigit() and name != "job_id":
                    self.assertAlmostEqual(value, float(text), delta=0.002, msg=f"{sheet.title}: {name}")
                else:
                    self.assertEqual(value, text, f"{sheet.title}: {name}")

    def test_its_tables_are_those_of_the_page_in_real_numbers_and_dates(self):
        page = Tables(PATH.with_suffix(".html"))
        sheets = {section: sheet for section, (sheet, _, _) in sample.RANKINGS.items()}
        for section, title in (sheets | {"budgets": "Budgets", "trend": "Trend", "worst_jobs": "Worst jobs"}).items():
            self.assert_rows(self.book[title], page.of[section][0])
            self.assertIsNotNone(self.book[title].freeze_panes, title)
            self.assertTrue(self.book[title].print_title_rows, title)
        headlines = {row[0].value: plain(row[1]) for row in self.book["Summary"].iter_rows()}
        self.assertAlmostEqual(headlines["CPU efficiency"], float(page.facts["cpu_eff"]), 5)

    def test_charts_are_drawn_from_cells_that_hold_the_histograms(self):
        self.assertEqual([len(self.book[title]._charts) for title in ("Summary", "Trend", "Histograms")], [3, 2, 8])
        sheet, cells = self.book["Histograms"]._charts[0].series[0].val.numRef.f.split("!")
        drawn = [cell.value for cell, in self.book[sheet.strip("'")][cells.replace("$", "")]]
        for value, row in zip(drawn[:11], sample.rows("hist", "cpu_eff", "--weight", "core_hours", *sample.NOVEMBER)):
            self.assertAlmostEqual(value, float(row["core_hours"]), 5)

    def test_a_job_name_stays_text(self):
        cells = [cell for row in openpyxl.load_workbook(PATH)["Worst jobs"].iter_rows() for cell in row]
        self.assertEqual([cell.data_type for cell in cells if cell.value == "=1+1"], ["s"])

    def test_formulas_carry_what_libreoffice_computes(self):
        # Saved by openpyxl, the formulas have no values, so LibreOffice must work them out.
        book = openpyxl.load_workbook(PATH)
        book.save(sample.FOLDER / "formulas.xlsx")
        subprocess.run(["soffice", f"-env:UserInstallation={(sample.FOLDER / 'profile').as_uri()}", "--headless",
                        "--convert-to", "xlsx", "--outdir", "recalculated", "formulas.xlsx"],
                       cwd=sample.FOLDER, check=True, capture_output=True)
        recalculated = openpyxl.load_workbook(sample.FOLDER / "recalculated/formulas.xlsx", data_only=True)
        formulas = [(sheet.title, cell.coordinate) for sheet in book for row in sheet.iter_rows() for cell in row
                    if cell.data_type == "f"]
        self.assertGreater(len(formulas), 20)
        for title, place in formulas:
            self.assertAlmostEqual(recalculated[title][place].value, self.book[title][place].value, 5, (title, place))

    def test_report_writes_the_same_cells_as_its_csv(self):
        sample.effarchive("report", "--by", "user", "-o", "users.xlsx")
        sheet = openpyxl.load_workbook(sample.FOLDER / "users.xlsx").active
        self.assert_rows(sheet, sample.rows("report", "--by", "user"))
