#' Balance classes with a smoothed bootstrap (ROSE)
#'
#' Draws a wholly new sample from a kernel density estimate of each class. Every row, in the
#' majority too, is a random row of its class plus independent normal noise.
#'
#' In class \eqn{j}, the noise of column \eqn{q} has the standard deviation
#' \deqn{h_{jq} = m_j \left(\frac{4}{(d + 2) n_j}\right)^{1 / (d + 4)} s_{jq},}{
#' h = m (4 / ((d + 2) n))^(1 / (d + 4)) s,}
#' where \eqn{m_j} is `hmult.majo` for the largest class and `hmult.mino` for the others, \eqn{d} is
#' the number of numeric predictors, \eqn{n_j} the size of the class, and \eqn{s_{jq}} the standard
#' deviation of the column's finite values in it.
#'
#' A column of whole numbers or dates is rounded afterwards, however it is stored, and gets no
#' negative value if it had none. Factors, text, logicals, numbers with only two values, missing
#' cells and columns that the formula does not name are copied from the drawn row. A term such as
#' `log(a)` stands for the column `a`. `Inf` stands at the class's largest finite value, and `-Inf`
#' at its smallest. Rows without a class are left out, with a warning.
#'
#' @inheritParams upsample
#' @inheritParams smote
#' @inheritSection upsample Resample the training rows only
#' @param hmult.majo,hmult.mino Numbers that multiply the noise; 0 gives plain copies.
#' @param keep_range Whether to keep each value within the range that its class has in `data`, a
#'   logical. Values past a limit are reflected at it, so that amounts stay positive, say.
#' @return A data frame (a tibble, if `data` is one) of `N` rows with the columns, types and levels
#'   of `data`, by class, the largest first. The classes' shares are exact, not drawn. Draws follow
#'   [set.seed()]. A result over the size limit in [arboleda_inputs] is refused.
#' @references
#' Menardi, G. and Torelli, N. (2014). Training and assessing classification rules with imbalanced
#' data. *Data Mining and Knowledge Discovery*, 28, 92-122.
#' @seealso [smote()], [rebalance()]
#' @examples
#' flowers <- iris[c(51:100, 101:115), ]
#' balanced <- rose(Species ~ ., flowers, N = 200, keep_range = TRUE)
#' table(balanced$Species)
#' plot(Petal.Width ~ Petal.Length, balanced, col = Species)
#' @export
rose <- function(formula, data, N = NULL, p = 0.5, hmult.majo = 1, hmult.mino = 1,
                 keep_range = FALSE, threads = getOption("arboleda.threads", 2L), ...) {
  check_dots_empty(...)
  hmult.majo <- check_number(hmult.majo, "hmult.majo", min = 0)
  hmult.mino <- check_number(hmult.mino, "hmult.mino", min = 0)
  keep_range <- check_flag(keep_range, "keep_range")
  job <- new_job(threads)
  input <- read_sampler_input()
  sizes <- input$sizes
  wanted <- shared_sizes(sizes, N, p)
  check_output_size(input, wanted)
  warn_unlabelled(input)
  warn_small_classes(sizes[sizes == 1L & wanted > 0], "A lone row has no spread, so it is copied.")

  varied <- varied_columns(input)
  predictors <- varied$predictors
  ordered <- varied$schema$ordered
  predictors$n_levels[ordered] <- lengths(varied$schema$levels[ordered])
  largest <- majority(sizes)
  made <- synthesise(input, varied, c(largest, seq_along(sizes)[-largest]), function(class) {
    hmult <- if (class == largest) hmult.majo else hmult.mino
    settings <- list(hmult = hmult, keep_range = keep_range, domains = varied$domains)
    core_rose(predictors, input$members[[class]], wanted[[class]], settings, draw_seed(), job)
  })
  new_resample(input, "rose", kept = integer(), made = made)
}
