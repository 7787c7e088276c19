#' Italian wines from three cultivars
#'
#' Chemical analyses of 178 wines that were grown in one region of Italy.
#'
#' @format A data frame with 178 rows and 14 columns:
#' \describe{
#'   \item{alcohol}{Alcohol.}
#'   \item{malic_acid}{Malic acid.}
#'   \item{ash}{Ash.}
#'   \item{alcalinity}{Alkalinity of the ash.}
#'   \item{magnesium}{Magnesium.}
#'   \item{phenols}{Total phenols.}
#'   \item{flavanoids}{Flavanoids.}
#'   \item{nonflavanoid_phenols}{Phenols other than flavanoids.}
#'   \item{proanthocyanins}{Proanthocyanins.}
#'   \item{color_intensity}{Intensity of the colour.}
#'   \item{hue}{Hue.}
#'   \item{od280_od315}{Ratio of the diluted wine's optical densities at 280 and 315 nm.}
#'   \item{proline}{Proline.}
#'   \item{cultivar}{A factor with the levels `1`, `2` and `3`, which have 59, 71 and 48 wines.}
#' }
#' @source Aeberhard and Forina, *Wine*, UCI Machine Learning Repository, \doi{10.24432/C5PC7J},
#'   under the licence CC BY 4.0. The values are those that scikit-learn distributes; the column
#'   names are ours.
#' @examples
#' table(wine$cultivar)
#' plot(flavanoids ~ color_intensity, wine, col = cultivar)
"wine"
