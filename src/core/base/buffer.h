#ifndef ARBOLEDA_CORE_BASE_BUFFER_H
#define ARBOLEDA_CORE_BASE_BUFFER_H

#include <cstddef>
#include <memory>
#include <new>
#include <utility>
#include <vector>

namespace arboleda {

constexpr std::size_t kCacheLine = 64;

// Asks the system to back a large block with huge pages, where it can.
void advise_huge_pages(void* block, std::size_t bytes);

template <class T>
struct BufferAllocator : std::allocator<T> {
  template <class Other>
  struct rebind {  // NOLINT(readability-identifier-naming): the standard names it
    using other = BufferAllocator<Other>;  // NOLINT(readability-identifier-naming)
  };

  T* allocate(std::size_t count) {
    void* block = ::operator new (count * sizeof(T), std::align_val_t{kCacheLine});
    advise_huge_pages(block, count * sizeof(T));
    return static_cast<T*>(block);
  }
  void deallocate(T* block, std::size_t /*count*/) {
    ::operator delete (block, std::align_val_t{kCacheLine});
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
// of a plain type are not zeroed, huge pages spare most of the address translations, and it starts
// a cache line, so that no vector straddles two.
template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

}  // namespace arboleda

#endif
