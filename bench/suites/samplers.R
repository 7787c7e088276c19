# The samplers, each bringing two classes to the same size.

suite(
  workloads = list(rare_small = list(), rare_large = list()),
  tools = list(
    arboleda = r_tool("arboleda", timed = alist(
      smote = smote(y ~ ., train, threads = threads),
      rose = rose(y ~ ., train, threads = threads),
      upsample = upsample(y ~ ., train),
      downsample = downsample(y ~ ., train),
      rebalance = rebalance(y ~ ., train)
    )),
    `imbalanced-learn` = python_tool(
      "imbalanced-learn",
      setup = c(
        "from imblearn.over_sampling import SMOTE",
        "from sklearn.neighbors import NearestNeighbors",
        "def smote_by(algorithm):",
        "    search = NearestNeighbors(n_neighbors=6, algorithm=algorithm, n_jobs=threads)",
        "    return SMOTE(k_neighbors=search).fit_resample(x, y)"
      ),
      timed = c(smote.default = "SMOTE().fit_resample(x, y)", smote.brute = "smote_by('brute')")
    ),
    ROSE = r_tool("ROSE", timed = alist(
      rose = ROSE(y ~ ., train),
      # It looks for its arguments in the wrong place, unless they are values.
      rebalance = do.call(ovun.sample, list(y ~ ., train, "both"))
    )),
    caret = r_tool("caret", timed = alist(upsample = upSample(x, y), downsample = downSample(x, y)))
  ),
  targets = list(
    target("smote", "imbalanced-learn", 2),
    target("rose", "ROSE", 10),
    target("rebalance", "ROSE", 2),
    target("upsample", "caret", 2),
    target("downsample", "caret", 2)
  )
)
