#include "core/scoring/leaf_rows.h"

#include <numeric>

#include "core/scoring/router.h"

namespace arboleda {
namespace {

// With one to spare, so that any number can be read from a pair of words.
std::size_t count_words(std::uint32_t n_nodes, std::size_t n_rows) {
  return (n_nodes + n_rows) * static_cast<std::size_t>(bit_width(n_rows)) / 32 + 2;
}

// A counting sort of the rows by their leaves.
std::vector<Word> tabulate(Span<const std::uint32_t> leaves, std::uint32_t n_nodes) {
  const std::size_t first_row = std::size_t{n_nodes} + 1;
  std::vector<std::uint32_t> numbers(first_row + leaves.size());
  for (const std::uint32_t leaf : leaves) ++numbers[leaf];
  std::partial_sum(numbers.data(), numbers.data() + first_row, numbers.data());
  for (auto row = static_cast<std::uint32_t>(leaves.size()); row-- > 0;) {
    numbers[first_row + --numbers[leaves[row]]] = row;
  }

  const auto bits = static_cast<std::size_t>(bit_width(leaves.size()));
  std::vector<Word> words(count_words(n_nodes, leaves.size()));
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const std::uint64_t both = std::uint64_t{numbers[i]} << (i * bits % 32);
    words[i * bits / 32] |= static_cast<Word>(both);
    words[i * bits / 32 + 1] = static_cast<Word>(both >> 32);
  }
  return words;
}

}  // namespace

std::vector<std::vector<Word>> tabulate_leaves(const Ensemble& ensemble, const Table& table,
                                               const Execution& execution) {
  std::vector<std::vector<Word>> tables(ensemble.trees.size());
  PerWorker<Router> routers(execution);
  execution.parallel_for(tables.size(), [&](std::size_t t, const Execution& task) {
    const PackedTree& tree = ensemble.trees[t];
    Router& router = routers.of(task, table, ensemble.format);
    tables[t] = tabulate(router.route_table(tree), tree.n_nodes());
  });
  return tables;
}

LeafRows::LeafRows(Span<const Word> words, std::uint32_t n_nodes, std::uint32_t n_rows)
    : words_(words.data()),
      first_row_(std::size_t{n_nodes} + 1),
      n_rows_(n_rows),
      bits_(static_cast<std::uint32_t>(bit_width(n_rows))),
      mask_(static_cast<std::uint32_t>((std::uint64_t{1} << bits_) - 1)) {
  if (words.size() != count_words(n_nodes, n_rows) || number(n_nodes) != n_rows) {
    throw DamagedModel();
  }
}

}  // namespace arboleda
