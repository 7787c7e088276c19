# The engines on which the package is tested and timed, and what each needs:
#
#   sqlite      RSQLite
#   postgresql  RPostgreSQL, and a server that libpq's variables name, as .ci/with-postgresql sets
#   duckdb      the package duckdb
#   onnx        ARBOLEDA_ONNX_PYTHON, a Python with onnx and onnxruntime
#   spark       sparklyr, Java 17, and ARBOLEDA_SPARK_HOME, such as conda-forge's folder `pyspark`

databases <- list(
  sqlite = function() DBI::dbConnect(RSQLite::SQLite()),
  postgresql = function() DBI::dbConnect(RPostgreSQL::PostgreSQL()),
  duckdb = function() DBI::dbConnect(duckdb::duckdb())
)
