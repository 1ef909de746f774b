"""tally.read_report on stored reports."""

import json
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import tally

from support import HERE, Case

SAMPLES = HERE.parent / "regions/samples"


class Reports(Case):
    def setUp(self):
        super().setUp()
        self.need_papi_report()

    def test_every_format_gives_rows_that_add_up_to_papi_reports_totals(self):
        warnings.simplefilter("ignore", tally.IncompleteWarning)
        for name in "version-1-regions", "version-1-stat", "version-2", "papi-7.2":
            path = SAMPLES / f"{name}.json"
            rows = tally.read_report(path)
            self.assertEqual({tuple(row) for row in rows}, {tuple(tally.Row.__annotations__)})
            shown = json.loads(subprocess.check_output([sys.executable, "-m", "tally", "--json", path]))
            for region in shown["regions"]:
                times = [r["value"] for r in rows if (r["path"], r["event"]) == (region["path"], "real_time_nsec")]
                self.assertEqual(sum(times), region["real_time_nsec"]["total"], name)
            self.assertTrue(shown["regions"])

    def test_values_keep_every_digit_and_a_missing_one_is_none(self):
        entry = {"name": "12", "parent_region_id": -1, "real_time_nsec": 5, "A": 2**53 + 1}
        report = {"tally_format": 2, "event_definitions": {"A": {}, "B": {}}, "threads": {0: {"regions": {0: entry}}}}
        Path("-report.json").write_text(json.dumps(report))
        warnings.simplefilter("ignore", tally.IncompleteWarning)
        rows = {row["event"]: row for row in tally.read_report("-report.json")}
        self.assertEqual((rows["A"]["region"], rows["A"]["value"], rows["A"]["coverage"]), ("12", 2**53 + 1, 1))
        self.assertEqual((rows["B"]["value"], rows["B"]["quality"]), (None, "not_counted"))

    def test_a_damaged_file_is_named_and_the_others_are_read(self):
        Path("run").mkdir()
        shutil.copy(SAMPLES / "papi-7.2.json", "run/rank_000000.json")
        Path("run/rank_000001.json").write_text('{"threads": {')
        with warnings.catch_warnings(record=True) as notes:
            warnings.simplefilter("always")
            self.assertEqual({row["rank"] for row in tally.read_report("run")}, {0})
        self.assertIn("rank_000001.json", " ".join(str(note.message) for note in notes))

    def test_what_is_no_report_is_refused(self):
        Path("notes.txt").write_text("nothing")
        self.assert_refused("bad_file", "notes.txt", lambda: tally.read_report("notes.txt"))
        self.assert_refused("bad_file", "papi_hl_output", tally.read_report)
