"""tally.count and tally.events on scripted kernels, with and without a PMU."""

import ast

from support import BUILD, PRELUDE, Case

MEASURE = """
def measure(*events, **options):
    with tally.count(*events, **options) as counts:
        pass
    return counts

def refusal(*events, **options):
    try:
        measure(*events, **options)
    except tally.Error as error:
        return error.cause, error.remedy
"""


class Machines(Case):
    def on(self, machine, source, **variables):
        """The value that the program prints."""
        self.done = self.run_program(
            source,
            prelude=PRELUDE + MEASURE,
            package=BUILD / "obj/python/scripted",
            SIM_MACHINE=machine,
            SIM_WORK_PER_READ="50000000",
            **variables,
        )
        return ast.literal_eval(self.done.stdout)

    def test_an_event_that_the_machine_lacks_is_none_with_one_warning(self):
        source = """
            counts = measure("PAPI_TOT_INS", "PAPI_TOT_CYC", FAULTS)
            print((dict(counts), counts.coverage, counts.missing["PAPI_TOT_INS"].cause))
            """
        values, coverage, cause = self.on("vmware", source)
        self.assertEqual([value is None for value in values.values()], [True, True, False])
        self.assertEqual((list(coverage.values()), cause), ([0, 0, 1], "no_pmu"))
        self.assertEqual(self.done.stderr.count("IncompleteWarning: not counting PAPI_TOT_INS, PAPI_TOT_CYC: "), 1)

    def test_having_nothing_to_count_is_a_failure_with_its_cause(self):
        refusals = self.on("vmware", """print([refusal("PAPI_TOT_INS"), refusal(groups=["topdown"])])""")
        self.assertEqual([cause for cause, _ in refusals], ["no_pmu", "no_pmu"])
        cause, remedy = self.on("ice-lake", "print(refusal(FAULTS))", SIM_PARANOID="3")
        self.assertEqual(cause, "paranoid")
        self.assertIn("perf_event_paranoid", remedy)

    def test_a_group_that_the_machine_lacks_is_named_beside_those_that_count(self):
        metrics = self.on("vmware", """print(measure(groups=["topdown", "software"]).metrics)""")
        self.assertIsNone(metrics["topdown_backend"])
        self.assertIsNotNone(metrics["cpu_use"])
        self.assertRegex(self.done.stderr, "IncompleteWarning: not counting .*topdown_backend.*PMU")

    def test_with_no_arguments_it_counts_what_the_machine_can(self):
        self.assertGreater(self.on("vmware", "print(dict(measure()))")["perf::TASK-CLOCK"], 0)
        self.assertEqual(self.on("ice-lake", "print(measure().metrics)")["ipc"], 0.5)

    def test_common_metrics_come_with_their_events(self):
        self.assertEqual(self.on("ice-lake", """print(measure("PAPI_TOT_INS", "PAPI_TOT_CYC").metrics)""")["ipc"], 0.5)

    def test_topdown_gives_shares_and_a_verdict(self):
        source = """counts = measure(groups=["topdown1"]); print((counts.metrics, counts.verdict))"""
        metrics, verdict = self.on("ice-lake", source)
        shares = [metrics["topdown_" + part] for part in ("frontend", "bad_speculation", "backend", "retiring")]
        self.assertAlmostEqual(sum(shares), 100, delta=1)
        self.assertRegex(verdict, r"\d+%")

    def test_events_that_take_turns_are_scaled_and_marked(self):
        source = """
            counts = measure(*(f"r{code:x}" for code in range(0x101, 0x111)))
            print([(counts[name], counts.coverage[name], counts.quality[name]) for name in counts])
            """
        results = self.on("unknown-cpu", source)
        self.assertEqual(len(results), 16)
        for value, coverage, quality in results:
            self.assertEqual(quality, "estimate")
            self.assert_range(coverage, 0.2, 0.8)
            self.assertGreaterEqual(value, 4_900_000)

    def test_presets_are_listed_only_where_they_count(self):
        source = """print("PAPI_TOT_INS" in tally.events())"""
        self.assertEqual([self.on(machine, source) for machine in ("ice-lake", "vmware")], [True, False])
