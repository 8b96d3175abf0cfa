#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "console.hpp"

/// A command is one file in `commands/`: a `Command`, and a call of `register_command`.
namespace ecotone::cli {

/// The command line itself is wrong: exit status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Times { at_most_once, once, any };

struct Option {
  /// Such as "--seed" or "-o,--output". A name without dashes is positional.
  std::string name{};
  /// What help calls the value. Empty for a flag.
  std::string value{};
  std::string help{};
  /// Called with each value given. May throw `UsageError`.
  std::function<void(const std::string&)> take{};
  Times times = Times::at_most_once;
};
using Options = std::vector<Option>;

[[nodiscard]] Options joined(std::initializer_list<Options> groups);
[[nodiscard]] Options picked(Options options, std::initializer_list<std::string_view> names);
[[nodiscard]] Option json_option(bool& json);

struct Syntax {
  std::string name{};
  std::string summary{};
  /// Each without the leading "ecotone NAME".
  std::vector<std::string> examples{};
  Options options{};
};

class Command {
 public:
  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  /// Its options fill in this object.
  [[nodiscard]] virtual Syntax syntax() = 0;
  virtual void run(Console& console) = 0;
};

/// Returns a value so that a constant at namespace scope can call it.
bool register_command(std::unique_ptr<Command> command);

}  // namespace ecotone::cli
