"""Times Goodfit, and prints Markdown tables.

goodfit-cli is timed as a whole process. The peers are timed warm and in process, without their
start-up or the building of their model matrix, and the fastest reader is added to the fastest
fitter. "Fit" asks for coefficients and measures; "assess" adds every test and finding.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
BARE = ("--only", "coefficients,measures")
MIXED = "x0 + x1 + x2 + x3 + (1 | id)"


class Workload(NamedTuple):
    name: str
    family: str
    link: str
    rows: int
    shape: str  # Options for make-data.
    terms: str = "."
    spread: str = "1"
    response: str = "y"

    def model(self):
        spread = f" ; dispersion ~ {self.spread}" if self.spread != "1" else ""
        return f"{self.family}({self.link}): {self.response} ~ {self.terms}{spread}"


LOGISTIC = Workload("logistic", "binomial", "logit", 1_000_000, "--numbers 20")
ORDINARY = [
    LOGISTIC,
    Workload("linear-17-digits", "gaussian", "identity", 1_000_000, "--numbers 20 --all-digits"),
    Workload("poisson-factors", "poisson", "log", 1_000_000,
             "--numbers 5 --levels 50 --levels 20 --levels 10"),
    Workload("wide", "binomial", "logit", 20_000, "--numbers 500"),
    Workload("negbin", "negbin", "log", 300_000, "--numbers 10"),
    Workload("gamma", "gamma", "log", 500_000, "--numbers 8 --levels 12"),
    Workload("quoted-and-missing", "binomial", "logit", 1_000_000,
             "--numbers 8 --levels 6 --levels 30 --messy"),
    Workload("factor-interaction", "poisson", "log", 500_000, "--numbers 2 --levels 12 --levels 8",
             "x0 + x1 + f0 * f1"),
    Workload("probit", "binomial", "probit", 500_000, "--numbers 12"),
    Workload("small", "binomial", "logit", 5_000, "--numbers 10 --levels 4"),
    Workload("ten-million", "binomial", "logit", 10_000_000, "--numbers 5"),
]
SPECIAL = [
    Workload("beta", "beta", "logit", 200_000, "--numbers 6"),
    Workload("beta-dispersion", "beta", "logit", 200_000, "--numbers 6", spread="x0 + x1"),
    Workload("zip", "zip", "log", 200_000, "--numbers 6"),
    Workload("curve", "gaussian", "identity", 500_000, "--numbers 1 --sigmoid", "hill(10^x0)"),
    Workload("ordinal", "ordinal", "logit", 300_000, "--numbers 10"),
    Workload("multinomial", "multinomial", "logit", 300_000, "--numbers 10"),
    Workload("zinb", "zinb", "log", 200_000, "--numbers 6"),
    Workload("grouped-linear", "gaussian", "identity", 100_000, "--numbers 4 --groups 5000", MIXED),
    Workload("slopes", "gaussian", "identity", 200_000, "--numbers 4 --groups 10000",
             MIXED.replace("(1 |", "(x0 |")),
    Workload("crossed", "gaussian", "identity", 70_000, "--numbers 4 --groups 3000 --levels 1000",
             MIXED + " + (1 | f0)"),
    Workload("serial", "gaussian", "identity", 100_000, "--numbers 4 --groups 5000",
             "x0 + x1 + x2 + x3; errors ar1(1 | id)"),
    Workload("grouped-logistic", "binomial", "logit", 100_000, "--numbers 4 --groups 5000", MIXED),
]

# With those above, every kind of model. These have no peers.
FOUR = "x0 + x1 + x2 + x3"
FURTHER = [
    Workload("lifetimes", "weibull", "log", 0, "--numbers 4 --levels 4", FOUR,
             response="y | event(f0 != 'level0')"),
    Workload("survey", "binomial", "logit", 0, "--numbers 5", FOUR,
             response="y | sampling(exp(x4 / 3))"),
    Workload("firth", "firth", "logit", 0, "--numbers 4"),
    Workload("hurdle", "hurdle", "log", 0, "--numbers 4"),
    Workload("grouped-negbin", "negbin", "log", 0, "--numbers 4 --groups 2000", MIXED),
    Workload("grouped-ordinal", "ordinal", "logit", 0, "--numbers 4 --groups 2000", MIXED),
    Workload("distribution", "gamma", "log", 0, "--numbers 1", "1"),
    Workload("cross-table", "multinomial", "logit", 0, "--numbers 1 --levels 6", "f0"),
]

# Tables, each with the scenes of window.c that are played on it.
SCENES = [
    (LOGISTIC._replace(rows=10_000), "start tick"),
    (LOGISTIC, "tick-large plot work cancel compare"),
    (LOGISTIC._replace(rows=10_000_000, shape="--numbers 2"), "rows"),
    (LOGISTIC._replace(rows=2_000, shape="--numbers 2000"), "columns"),
    (LOGISTIC._replace(rows=300), "edits"),
]


class Bench:
    def __init__(self, options, scratch):
        self.options = options
        self.scratch = scratch
        self.peers = os.environ.get("GOODFIT_PEERS")

    def make(self, work, scaled=True):
        path = self.scratch / "data.csv"
        command = [self.options.build / "tests/bench/make-data", "--family", work.family,
                   "--rows", str(int(work.rows * (self.options.scale if scaled else 1))),
                   "--seed", str(self.options.seed), *work.shape.split()]
        with path.open("wb") as file:
            subprocess.run(command, stdout=file, check=True)
        return path

    def time(self, path, *arguments, repeat=3):
        """The best time, the peak memory in MB, and the first model's results."""
        command = [self.options.build / "goodfit-cli", "fit", path, *arguments, "--format", "json"]
        times = []
        for _ in range(repeat):
            start = time.perf_counter()
            with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
                output = process.stdout.read()
                usage = os.wait4(process.pid, 0)[2]
            times.append(time.perf_counter() - start)
        return min(times), usage.ru_maxrss / 1024, json.loads(output)["models"][0]

    def time_peers(self, work, path, measures):
        # The peers get their fastest kernels.
        env = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
        stages = {"read": {}, "fit": {}, "check": {}}
        for program, script in (("Rscript", "peers.R"), ("python", "peers.py")):
            command = [Path(self.peers, "bin", program), HERE / script, path, work.family,
                       work.link, work.terms, work.spread]
            for stage, values in json.loads(subprocess.check_output(command, env=env)).items():
                stages[stage].update(values)
        for name, value in stages.pop("check").items():
            if abs(measures[name] / value - 1) > 1e-5:
                sys.exit(f"{work.name}: {name} is {measures[name]}, and the peer's {value}")
        fastest = [min(times.items(), key=lambda item: item[1]) for times in stages.values()]
        return sum(t for _, t in fastest), " + ".join(name for name, _ in fastest)

    def against_peers(self, workloads):
        chosen = [w for w in workloads if not self.options.only or w.name in self.options.only]
        ratios = []
        if chosen:
            heading("Workload", "Rows", "Fit", "Assess", "Memory", "Fastest peers", "Fit is")
        for work in chosen:
            path = self.make(work)
            fit, memory, model = self.time(path, work.model(), *BARE)
            assess = self.time(path, work.model())[0]
            cells = ["", ""]
            if self.peers:
                peer, names = self.time_peers(work, path, model["measures"])
                ratios.append((peer / fit, peer / assess))
                cells = [f"{peer:.3f} s, {names}", f"{peer / fit:.1f}x"]
            row(work.name, f"{model['n']:,.0f}", f"{fit:.3f} s", f"{assess:.3f} s",
                f"{memory:.0f} MB", *cells)
        if ratios:
            fit, assess = (statistics.geometric_mean(column) for column in zip(*ratios))
            print(f"\nGeometric means against the peers' fit: fit {fit:.1f}x, assess {assess:.1f}x")

    def features(self):
        birthwt = HERE.parent / "data/birthwt.csv"
        model = "binomial: low ~ age + lwt + race + smoke + ptl + ht + ui"
        tasks = {
            "Fit": BARE,
            "Every test and finding": (),
            "Fit and 10-fold cross-validation": ("--folds", "10", "--only", "cross_validation"),
            "Fit and average effects": ("--effects", "--only", "effects"),
            "Search of the terms": ("--search", "terms", "--only", "search"),
            "Results for each row": (*BARE, "--observations", self.scratch / "rows.csv"),
            "PDF report": ("--report", self.scratch / "report.pdf"),
            "Saved analysis": (*BARE, "--save", self.scratch / "saved.goodfit"),
        }
        columns = [[self.time(birthwt, model, *task, repeat=9)[0] for task in tasks.values()]]
        for rows in (LOGISTIC.rows // 10, LOGISTIC.rows):
            path = self.make(LOGISTIC._replace(rows=rows))
            columns.append([self.time(path, LOGISTIC.model(), *task)[0] for task in tasks.values()])
        heading("Task", "birthwt", "100,000 x 20", "1,000,000 x 20")
        for name, times in zip(tasks, zip(*columns)):
            row(name, *(f"{t:.3f} s" for t in times))

    def ranking(self):
        heading("Ranking the families of 1,000 values", "Target", "Time")
        for family in ("gaussian", "gamma", "negbin"):
            work = Workload(family, family, "", 1_000, "--numbers 1")
            path = self.make(work, scaled=False)
            seconds = self.time(path, f"{family}: y ~ 1", "--search", "families")[0]
            row(family, "0.5 s", f"{seconds:.3f} s")

    def growth(self):
        heading("Whole assessment", "20,000 rows", "200,000 rows", "Memory")
        for work in (LOGISTIC, *SPECIAL, *FURTHER):
            small, large = (self.time(self.make(work._replace(rows=rows)), work.model(), repeat=2)
                            for rows in (20_000, 200_000))
            row(work.name, f"{small[0]:.2f} s", f"{large[0]:.2f} s",
                f"{small[1]:.0f} and {large[1]:.0f} MB")

    def window(self):
        build = self.options.build.resolve()
        command = [sys.executable, HERE.parent / "ui/run.py", "--program",
                   build / "tests/bench/window", *(["--cpu"] if self.options.cpu else [])]
        env = {**os.environ, "GSETTINGS_SCHEMA_DIR": str(build / "data")}
        heading("In the window", "Target", "Median", "Worst")
        for work, scenes in SCENES:
            path = self.make(work, scaled=False)
            for scene in scenes.split():
                subprocess.run([*command, scene, path], cwd=self.scratch, env=env, check=True)


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--only", type=lambda text: text.split(","),
                        help="names of workloads, features, growth, ranking or window, "
                             "with commas between")
    parser.add_argument("--scale", type=float, default=1,
                        help="multiplies the row counts, except in the window")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cpu", action="store_true",
                        help="for the window on a busy machine: processor time, of the main "
                             "thread / of all threads")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        bench.against_peers(ORDINARY)
        bench.against_peers(SPECIAL)
        if not options.only or "features" in options.only:
            bench.features()
        if not options.only or "ranking" in options.only:
            bench.ranking()
        if not options.only or "growth" in options.only:
            bench.growth()
        if not options.only or "window" in options.only:
            bench.window()


if __name__ == "__main__":
    main()
