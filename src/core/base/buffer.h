#ifndef ARBOLEDA_CORE_BASE_BUFFER_H
#define ARBOLEDA_CORE_BASE_BUFFER_H

#include <cstddef>
#include <memory>
#include <new>
#include <utility>
#include <vector>

namespace arboleda {

// Asks the system to back a large block with huge pages, where it can.
void advise_huge_pages(void* block, std::size_t bytes);

template <class T>
struct BufferAllocator : std::allocator<T> {
  template <class Other>
  struct rebind {  // NOLINT(readability-identifier-naming): the standard names it
    using other = BufferAllocator<Other>;  // NOLINT(readability-identifier-naming)
  };

  T* allocate(std::size_t count) {
    T* block = std::allocator<T>::allocate(count);
    advise_huge_pages(block, count * sizeof(T));
    return block;
  }

  template <class... Arguments>
  void construct(T* place, Arguments&&... arguments) {
    if constexpr (sizeof...(Arguments) == 0) {
      new (place) T;
    } else {
      new (place) T(std::forward<Arguments>(arguments)...);
    }
  }
};

// A vector for working memory that is as long as the data and is read out of order. New elements
// of a plain type are not zeroed, and huge pages spare most of the address translations.
template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

}  // namespace arboleda

#endif
