template:
  bootstrap: 5

reference:
  - title: The package
    contents:
      - arboleda-package
  - title: Single trees
    contents:
      - cart
      - cart_control
      - prune.arboleda_cart
      - predict.arboleda_cart
      - print.arboleda_cart
      - plot.arboleda_cart
      - rules
  - title: Forests, bagging and boosting
    contents:
      - random_forest
      - bagging
      - adaboost
      - gradient_boost
      - predict.arboleda_ensemble
      - prediction_intervals
      - quantile_forest
      - print.arboleda_ensemble
      - plot.arboleda_ensemble
      - grow
      - tune_mtry
      - tree_questions
  - title: Unbalanced classes
    contents:
      - balance
      - set_cutoff
      - calibrate
      - upsample
      - smote
      - rose
      - is_synthetic
  - title: Judging a model
    contents:
      - split_data
      - assess
      - cross_validate
      - plot.arboleda_cv
      - confusion
      - auroc
      - roc_analysis
      - plot.arboleda_roc
      - best_cutoff
      - error_curve
      - margins
  - title: Validating a risk model
    contents:
      - gains_table
      - stability
      - permutation_importance
      - reason_codes
      - validation_report
  - title: Explaining a model
    contents:
      - importance
      - shap
      - plot.arboleda_shap
      - partial_dependence
      - plot.arboleda_dependence
      - get_tree
  - title: Proximities
    contents:
      - proximity
      - unsupervised_forest
      - outliers
      - prototypes
      - mds
      - impute
  - title: Other packages and machines
    contents:
      - arboleda_engines
      - step_rebalance
      - caret_model
      - tidy.arboleda_ensemble
      - tidy.arboleda_cv
      - arboleda_clusters
      - arboleda_spark
  - title: Putting a model to work
    contents:
      - to_sql
      - to_onnx
      - slim
  - title: Data
    contents:
      - arboleda_inputs
      - arboleda_survival
      - wine

articles:
  - title: Guides
    navbar: ~
    contents:
      - coming-from
      - wine
      - insolvency
      - claims-and-survival
      - ecosystem
      - deployment
      - performance
