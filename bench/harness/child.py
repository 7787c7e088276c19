"""Measures one Python tool on one workload. child.R does the same for R."""

import csv
import gc
import json
import math
import pickle
import re
import statistics
import sys
import time
from importlib.metadata import version
from pathlib import Path

import numpy as np


def serialized_mb(value):
    return len(pickle.dumps(value)) / 1e6


def test_error(predicted, truth):
    if truth.dtype.kind == "i":
        return np.mean(predicted != truth)
    return np.sqrt(np.mean((predicted - truth) ** 2))


def read_array(path, shape, classes):
    values = np.fromfile(path).reshape(shape, order="F")
    return np.ascontiguousarray(values, dtype=np.int64 if classes else np.float64)


def high_water():
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def with_peak_mb(action):
    """The action's value, and the most that resident memory rose. Only Linux tells."""
    reset = Path("/proc/self/clear_refs")
    if not reset.exists():
        return action(), "NA"
    reset.write_text("5")
    before = high_water()
    return action(), (high_water() - before) * 1024 / 1e6


def run(step, calls=1):
    """The seconds that one call takes, on average over so many in a row."""
    code = compile(job["timed"][step], step, "eval")
    start = time.perf_counter()
    for _ in range(calls):
        value = eval(code, scope)
    seconds = time.perf_counter() - start
    scope[step.split(".")[0]] = value
    return seconds / calls


def median_seconds(step, first):
    if first >= job["slow"]:
        return first
    times, spent, calls = [], 0, 1
    while len(times) < job["repeats"] or spent < job["budget"]:
        times.append(run(step, calls))
        spent += times[-1] * calls
        calls = math.ceil(job["stretch"] / times[-1])
    return statistics.median(times)


job = json.loads(Path(sys.argv[1]).read_text())
scope = {"np": np, "serialized_mb": serialized_mb, "test_error": test_error, **job["scalars"]}
scope.update({name: read_array(**array) for name, array in job["arrays"].items()})
np.random.seed(1)
exec(job["setup"], scope)

values, peaks = {}, []
for step in job["timed"]:
    gc.collect()
    first, peak = with_peak_mb(lambda: run(step))
    peaks.append(peak)
    values[step] = median_seconds(step, first)
values["peak_mb"] = peaks[0]
values.update({name: eval(code, scope) for name, code in dict(job["figures"]).items()})

with open(job["output"], "w", newline="") as output:
    writer = csv.writer(output)
    writer.writerow(["version", "measure", "value"])
    writer.writerows([version(job["package"]), *item] for item in values.items())
