"""tally.count and tally.events on this machine's kernel."""

import importlib.util
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import tally

from pages import FAULTS, touch
from support import HERE, Case


def measure(*events, pages=0, **options):
    with tally.count(*events, **options) as counts:
        if pages:
            touch(pages)
    return counts


class Count(Case):
    def setUp(self):
        super().setUp()
        self.need_software_events()

    def test_touched_pages_are_counted_exactly(self):
        counts = measure(FAULTS, pages=1000)
        touch(100)
        self.assertIs(type(counts[FAULTS]), int)
        self.assert_range(counts[FAULTS], 1000, 1030)
        self.assertEqual((list(counts), counts.coverage, counts.quality[FAULTS]), ([FAULTS], {FAULTS: 1}, "exact"))
        self.assertGreater(counts.seconds, 0)

    def test_counts_nest_and_can_be_read_inside_the_block(self):
        with tally.count(FAULTS) as outer:
            touch(1000)
            so_far = outer[FAULTS]
            inner = measure(FAULTS, pages=2000)
        self.assert_range(so_far, 1000, 1030)
        self.assert_range(inner[FAULTS], 2000, 2030)
        self.assert_range(outer[FAULTS], 3000, 3300)

    def test_an_exception_keeps_the_counts_and_closes_the_counters(self):
        measure(FAULTS)
        before = os.listdir("/proc/self/fd")
        with self.assertRaises(ZeroDivisionError), tally.count(FAULTS) as counts:
            touch(1000)
            raise ZeroDivisionError
        self.assert_range(counts[FAULTS], 1000, 1030)
        self.assertEqual(os.listdir("/proc/self/fd"), before)

    def test_counts_start_afresh_in_a_second_block(self):
        counts = measure(FAULTS, pages=2000)
        with counts:
            touch(1000)
        self.assert_range(counts[FAULTS], 1000, 1030)

    def test_finished_counts_survive_pickling(self):
        counts = measure(FAULTS, pages=10)
        self.assertEqual(pickle.loads(pickle.dumps(counts)), counts)

    def test_each_thread_counts_its_own_work(self):
        together = threading.Barrier(4)

        def work(pages):
            with tally.count(FAULTS) as counts:
                together.wait()
                touch(pages)
                together.wait()
            return counts[FAULTS]

        sizes = [1000, 2000, 3000, 4000]
        with ThreadPoolExecutor(4) as pool:
            for pages, faults in zip(sizes, pool.map(work, sizes)):
                self.assert_range(faults, pages, pages + 30)

    def test_the_process_scope_has_earlier_and_later_threads(self):
        with ThreadPoolExecutor(1) as earlier:
            earlier.submit(touch, 1).result()
            with tally.count(FAULTS, scope="process") as whole, tally.count(FAULTS) as own:
                earlier.submit(touch, 1000).result()
                with ThreadPoolExecutor(1) as later:
                    later.submit(touch, 2000)
        self.assert_range(whole[FAULTS], 3000, 3300)
        self.assertLess(own[FAULTS], 100)

    def test_the_process_scope_has_numpys_workers(self):
        if not importlib.util.find_spec("numpy"):
            self.skipTest("NumPy is not installed")
        done = self.run_program(
            """
            import numpy
            matrix = numpy.ones((1000, 1000))
            clock = "perf::TASK-CLOCK"
            with tally.count(clock, scope="process") as whole, tally.count(clock) as own:
                matrix @ matrix
            print(len(os.listdir("/proc/self/task")), whole[clock] / own[clock])
            """,
            OPENBLAS_NUM_THREADS="2",
        )
        threads, ratio = map(float, done.stdout.split())
        if threads == 1:
            self.skipTest("this NumPy has no worker threads")
        self.assertGreater(ratio, 1.2)

    def test_child_processes_are_counted_only_on_request(self):
        with tally.count(FAULTS, children=True) as family, tally.count(FAULTS, scope="process") as alone:
            subprocess.run([sys.executable, "-SBc", "import pages; pages.touch(10000)"], cwd=HERE, check=True)
        self.assert_range(family[FAULTS], 10000, 13000)
        self.assertLess(alone[FAULTS], 1000)

    def test_a_forked_child_has_none_of_its_parents_counts_but_its_own(self):
        done = self.run_program("""
            with tally.count(FAULTS) as outer:
                touch(1000)
                child = os.fork()
                if child:
                    os.wait()
                else:
                    with tally.count(FAULTS) as own:
                        inherited = outer[FAULTS]
                        touch(5000)
            print(*([outer[FAULTS]] if child else [inherited, outer[FAULTS], own[FAULTS]]))
            """)
        inside, after, own, parents = done.stdout.split()
        self.assertEqual((inside, after), ("None", "None"))
        self.assert_range(int(own), 5000, 5200)
        self.assert_range(int(parents), 1000, 1500)

    def test_metrics_of_a_file_as_windows_saves_it(self):
        Path("mine.txt").write_bytes(b"\xef\xbb\xbfmetric touched = 4 * {perf::PAGE-FAULTS}\r\n  unit: KB\r\n")
        counts = measure(metrics_file=Path("mine.txt"), pages=1000)
        self.assertEqual((counts.metrics["touched"], counts.units["touched"]), (4 * counts[FAULTS], "KB"))

    def test_a_metric_that_divides_by_zero_says_so(self):
        Path("mine.txt").write_text("metric odd = 1 / ({perf::PAGE-FAULTS} - {perf::PAGE-FAULTS})\n")
        counts = measure(metrics_file="mine.txt")
        self.assertIsNone(counts.metrics["odd"])
        self.assertIn("zero", counts.missing["odd"].remedy)

    def test_mistakes_are_refused_with_their_cause(self):
        error = self.assert_refused("unknown_name", "PAPI_TOT_INS", lambda: measure(FAULTS, "PAPI_TOT_INZ"))
        self.assertEqual(vars(pickle.loads(pickle.dumps(error))), vars(error))
        self.assert_refused("unknown_name", "the groups are .*topdown", lambda: measure(groups=["tpodown"]))
        self.assert_refused("bad_use", "'thread' or 'process'", lambda: measure(scope="node"))
        self.assert_refused("bad_use", "with tally.count", lambda: tally.count(FAULTS)[FAULTS])
        Path("mine.txt").write_text("metric broken = (\n")
        self.assert_refused("bad_file", "mine.txt:1", lambda: measure(metrics_file="mine.txt"))
        with tally.count(FAULTS) as running:
            self.assert_refused("bad_use", "are running", running.__enter__)
        self.assertRaises(TypeError, measure, [FAULTS])
        self.assertRaises(ValueError, measure, FAULTS + "\0")

    def test_the_listed_events_count(self):
        events = tally.events()
        clock = events["perf::PERF_COUNT_SW_TASK_CLOCK"]
        self.assertEqual(
            (clock.unit, clock.component, clock.kind, clock.scope), ("ns", "perf_event", "total", "thread")
        )
        for name in [name for name in events if name.startswith("perf::PERF_COUNT_SW")]:
            self.assertEqual(measure(name).missing, {})
