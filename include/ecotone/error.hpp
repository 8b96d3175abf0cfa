#pragma once

#include <stdexcept>
#include <string>

namespace ecotone {

enum class ErrorKind {
  argument,  ///< The call itself was wrong: an unknown name, a removed id, a cell off the map.
  text,      ///< A recipe, formula or scenario is wrong. `where()` points at the fault.
  file,      ///< A file could not be read or written.
  data,      ///< A save or an encoded event is damaged, or comes from a newer release.
  limit,     ///< A limit of `limits.hpp` was exceeded.
};

/// A place in a text. Lines and columns count characters from 1; 0 means unknown.
struct Location {
  std::string file{};
  int line = 0;
  int column = 0;
};

/// The only exception that the library throws, besides `std::bad_alloc`. A call that throws it has
/// changed nothing.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& cause, Location where = {});

  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }
  /// `what()` without its leading `file:line:column: `.
  [[nodiscard]] const std::string& cause() const noexcept { return cause_; }
  [[nodiscard]] const Location& where() const noexcept { return where_; }

 private:
  ErrorKind kind_;
  std::string cause_;
  Location where_;
};

}  // namespace ecotone
