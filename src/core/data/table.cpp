#include "core/data/table.h"

namespace arboleda {

Table Table::rows(std::size_t begin, std::size_t size) const {
  Table part = *this;
  part.n_rows = size;
  part.first_row += begin;
  for (const double*& column : part.columns) {
    if (column != nullptr) column += begin;
  }
  return part;
}

void Table::require_dense() const {
  if (sparse == nullptr) return;
  throw std::invalid_argument("This takes no sparse matrix, so convert it with as.matrix().");
}

}  // namespace arboleda
