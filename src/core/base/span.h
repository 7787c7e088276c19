#ifndef ARBOLEDA_CORE_BASE_SPAN_H
#define ARBOLEDA_CORE_BASE_SPAN_H

#include <cstddef>
#include <type_traits>
#include <utility>

namespace arboleda {

// A view of contiguous elements that someone else owns: the part of C++20's std::span that we use.
template <class T>
class Span {
 public:
  Span() = default;
  Span(T* data, std::size_t size) : data_(data), size_(size) {}
  template <class Container, class = std::enable_if_t<std::is_convertible_v<
                                 decltype(std::declval<Container&>().data()), T*>>>
  Span(Container&& container)  // NOLINT(bugprone-forwarding-reference-overload)
      : data_(container.data()), size_(container.size()) {}

  T* data() const { return data_; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  T& operator[](std::size_t index) const { return data_[index]; }
  Span subspan(std::size_t offset, std::size_t count) const { return {data_ + offset, count}; }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

// The first `size` elements of a reusable buffer, with unspecified contents. The buffer only
// grows, so a workspace stops allocating and zeroing once it has met its largest job.
template <class Vector>
Span<typename Vector::value_type> scratch(Vector& buffer, std::size_t size) {
  if (buffer.size() < size) buffer.resize(size);
  return {buffer.data(), size};
}

}  // namespace arboleda

#endif
