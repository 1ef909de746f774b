"""The regions of a program's workers."""

import os

import tally

from support import PRELUDE, RegionCase

POOL = """
import multiprocessing, sys
from concurrent.futures import ProcessPoolExecutor
from pages import touch

def work(pages):
    import tally
    with tally.region("work"):
        touch(pages)

if __name__ == "__main__":
    context = multiprocessing.get_context(sys.argv[1])
    with context.Pool(2) as pool:  # ends its workers with SIGTERM
        pool.map(work, [1000] * 4)
    with ProcessPoolExecutor(1, context) as pool:  # lets them return
        pool.submit(work, 1000).result()
"""


class Processes(RegionCase):
    def check_pool(self, method):
        self.run_program(POOL + "    work(1000)\n", method)
        self.assert_region("work", 6, 6000, slack=600)
        self.assertEqual(sorted(os.listdir()), ["papi_hl_output", "program.py"])

        self.run_program(POOL, method, prelude="")  # only the workers import the package
        self.assert_region("work", 5, 5000, slack=600)
        self.assertEqual(len(os.listdir()), 3)

    def test_forked_workers_are_in_the_programs_report(self):
        self.check_pool("fork")

    def test_spawned_workers_are_in_the_programs_report(self):
        self.check_pool("spawn")

    def test_a_fork_servers_workers_are_in_the_programs_report(self):
        self.check_pool("forkserver")

    def test_a_workers_workers_are_in_the_programs_report(self):
        self.run_program("""
            import multiprocessing
            @tally.region("work")
            def work(methods):
                touch(1000)
                if methods:
                    worker = multiprocessing.get_context(methods[0]).Process(target=work, args=[methods[1:]])
                    worker.start()
                    worker.join()
            if __name__ == "__main__":
                work(["spawn", "fork", "spawn"])
            """)
        self.assertEqual(len({row["pid"] for row in self.fault_rows("work")}), 4)

    def test_a_child_may_leave_the_region_that_it_was_forked_in(self):
        self.run_program("""
            with tally.region("parent"):
                child = os.fork()
                if child:
                    os.wait()
            if not child:
                with tally.region("child"):
                    touch(3000)
                os._exit(0)
            """)
        self.assert_region("parent", 1, 0, slack=500)
        self.assert_region("child", 1, 3000, slack=100)

    def test_programs_that_a_script_runs_are_runs_of_their_own(self):
        program = PRELUDE + "with tally.region('work'): touch(1000)"
        self.run_program(f"""
            import subprocess
            for _ in range(2):
                subprocess.run([sys.executable, "-c", {program!r}], check=True)
            """)
        self.assert_region("work", 1, 1000)

    def test_a_worker_that_fails_is_named(self):
        self.run_program("""
            import multiprocessing
            @tally.region("work")
            def work():
                touch(1000)
                sys.exit(3)
            if __name__ == "__main__":
                multiprocessing.get_context("forkserver").Process(target=work).start()
            """)
        with self.assertWarnsRegex(tally.IncompleteWarning, "exit status 3"):
            self.assert_region("work", 1, 1000, slack=100)
