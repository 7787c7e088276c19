"""For bench/export.R: time-onnx.py MODEL ROWS THREADS, where ROWS holds doubles, column by column.

Prints onnxruntime's version, then the seconds to load the model and score one row, and all rows.
"""

import sys
import time

import numpy
import onnxruntime

model, rows, threads = sys.argv[1:]
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = int(threads)

start = time.perf_counter()
session = onnxruntime.InferenceSession(model, options)
loading = time.perf_counter() - start
names = [wanted.name for wanted in session.get_inputs()]
columns = numpy.fromfile(rows).reshape(len(names), -1)

print(onnxruntime.__version__)
for part in (columns[:, :1], columns):
    start = time.perf_counter()
    session.run(None, dict(zip(names, part)))
    print(loading + time.perf_counter() - start)
