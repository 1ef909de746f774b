"""tally.region in one process."""

import gc
import signal

import tally

from support import RegionCase


class Regions(RegionCase):
    def test_decorators_and_blocks_nest_in_one_report(self):
        done = self.run_program('''
            @tally.region("solve")
            def solve(pages, *, sweeps):
                """Solves."""
                for _ in range(sweeps):
                    with tally.region("=swéep, 1"):
                        touch(pages)
                return 7
            print(solve(500, sweeps=2), solve.__name__, solve.__doc__)
            ''')
        self.assertEqual((done.stdout, done.stderr), ("7 solve Solves.\n", ""))
        self.assert_region("solve", 1, 1000)
        self.assertEqual(self.assert_region("solve/=swéep, 1", 2, 1000)[0]["region"], "=swéep, 1")

    def test_an_exception_ends_its_regions(self):
        self.run_program("""
            @tally.region("fails")
            def fails():
                with tally.region("inner"):
                    touch(1000)
                    raise KeyError
            try:
                fails()
            except KeyError:
                with tally.region("after"):
                    touch(2000)
            """)
        self.assert_region("fails/inner", 1, 1000)
        self.assert_region("fails", 1, 1000)
        self.assert_region("after", 1, 2000)

    def test_threads_share_a_region_and_count_apart(self):
        self.run_program("""
            import threading
            together = threading.Barrier(4)
            @tally.region("work")
            def work():
                together.wait()
                touch(1000)
                together.wait()
            for _ in range(3):
                threading.Thread(target=work).start()
            work()
            """)
        self.assertEqual(len(self.assert_region("work", 4, 4000, slack=120)), 4)

    def test_the_process_scope_may_be_set_after_the_import(self):
        self.run_program("""
            from concurrent.futures import ThreadPoolExecutor
            os.environ["PAPI_HL_SCOPE"] = "process"
            with tally.region("all"), ThreadPoolExecutor(2) as pool:
                pool.map(touch, [1000, 1000])
            """)
        self.assert_region("all", 1, 2000, slack=200)

    def test_recursion_past_the_limit_of_depth_goes_on(self):
        done = self.run_program("""
            sys.setrecursionlimit(5000)
            @tally.region("down")
            def down(levels):
                return 1 + down(levels - 1) if levels else 0
            print(down(1100))
            with tally.region("after"):
                touch(1000)
            """)
        self.assertEqual(done.stdout, "1100\n")
        with self.assertWarnsRegex(tally.IncompleteWarning, "lost|not measured"):
            self.assert_region("after", 1, 1000)

    def test_crossed_regions_raise_but_hide_no_exception(self):
        done = self.run_program("""
            for failure in None, KeyError:
                try:
                    with tally.region("outer"):
                        tally.region("inner").__enter__()
                        if failure:
                            raise failure
                except Exception as error:
                    print(type(error).__name__)
            """)
        self.assertEqual(done.stdout.split(), ["Error", "KeyError"])

    def test_an_interrupted_program_leaves_its_report(self):
        source = """
            with tally.region("work"):
                touch(1000)
                raise KeyboardInterrupt
            """
        self.run_program(source, status=-signal.SIGINT)
        with self.assertWarnsRegex(tally.IncompleteWarning, "checkpoint"):
            self.assert_region("work", 1, 1000)

    def test_a_program_reads_its_own_regions_and_goes_on(self):
        done = self.run_program("""
            for _ in range(2):
                with tally.region("work"):
                    touch(1000)
                print(*{row["calls"] for row in tally.read_report()})
            """)
        self.assertEqual(done.stdout.split(), ["1", "2"])
        self.assert_region("work", 2, 2000, slack=200)

    def test_regions_serve_methods_exit_stacks_and_pickles(self):
        self.run_program("""
            import contextlib, pickle
            class Solver:
                @tally.region("method")
                def solve(self, pages):
                    touch(pages)
            with contextlib.ExitStack() as stack:
                stack.enter_context(pickle.loads(pickle.dumps(tally.region("stack"))))
                pickle.loads(pickle.dumps(Solver().solve))(1000)
            """)
        self.assert_region("stack/method", 1, 1000)

    def test_a_decorated_function_takes_what_the_original_takes(self):
        self.run_program("""
            import functools, inspect, itertools
            def outcome(function, arguments, keywords):
                try:
                    return function(*arguments, **keywords)
                except TypeError:
                    return TypeError
            def mixed(a, /, b, c=3, *, type, e=5):
                return (lambda: (a, b, c, type, e))()
            for function in (mixed, lambda: 0, lambda a, /: a, lambda *, b=2: b, lambda a=1, *b, **c: (a, b, c),
                             functools.partial(mixed, 1), divmod):
                measured = tally.region("call")(function)
                assert inspect.signature(measured) == inspect.signature(function)
                for count, names in itertools.product(range(5), ["", "a", "b", "type", "b type", "c type e"]):
                    call = range(1, count + 1), {name: name for name in names.split()}
                    assert outcome(measured, *call) == outcome(function, *call), (function, call)
            """)

    def test_regions_with_ever_new_names_are_freed(self):
        for number in range(20000):
            tally.region(f"step {number}")
        gc.collect()
        kind = type(tally.region("step"))
        self.assertLess(sum(type(item) is kind for item in gc.get_objects()), 5000)

    def test_what_cannot_be_a_region_is_refused(self):
        async def coroutine():
            pass

        self.assertRaisesRegex(TypeError, "takes one name", tally.region, print)
        self.assertRaises(ValueError, tally.region, "a\0b")
        self.assertRaisesRegex(TypeError, "generator", tally.region("a"), lambda: (yield))
        self.assertRaisesRegex(TypeError, "coroutine", tally.region("a"), coroutine)
