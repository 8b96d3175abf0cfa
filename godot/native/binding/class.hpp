#pragma once

#include <list>
#include <string>
#include <vector>

#include "binding/convert.hpp"

namespace ecotone::godot {

inline constexpr std::size_t max_parameters = 10;

/// A method with its C++ types erased.
struct Method {
  /// `name(first, second)`.
  std::string signature{};
  std::string help{};
  bool is_static = false;
  std::optional<Type> result{};
  std::vector<Type> parameters{};
  /// For the last parameters.
  std::vector<Variant> defaults{};
  void (*function)() = nullptr;
  /// Takes arguments that have the parameters' types.
  Variant (*invoke)(void (*function)(), Object* self, const Variant* arguments) = nullptr;
  /// `Class.name`, for errors.
  std::string label{};
};

struct ClassInfo {
  const char* name = "";
  std::string help{};
  Object* (*create)() = nullptr;
  std::list<Method> methods{};
};

/// The class of that name, which is made at first use.
[[nodiscard]] ClassInfo& class_info(const char* name);

/// At namespace scope, has `declare` called when Godot is ready for classes.
struct Declaration {
  explicit Declaration(void (*declare)()) noexcept;

  void (*run)();
  const Declaration* next;
};

/// Shows `T`, an `Object`, to scripts. Several files may add methods to one class.
///
/// Methods are lambdas without captures, whose parameters and result have a `Convert`. What they
/// throw becomes a Godot error, and the script gets zero, null or an empty value. Help is BBCode.
template <class T>
class Class {
 public:
  explicit Class(const char* help = "") : info_(class_info(T::godot_name)) {
    info_.help += help;
    info_.create = []() -> Object* { return new T(); };
  }

  /// The lambda's first parameter is the object.
  template <class Lambda>
  void method(const char* signature, const std::string& help, Lambda lambda,
              std::vector<Variant> defaults = {}) {
    describe_method(add(signature, help, std::move(defaults)), +lambda);
  }

  template <class Lambda>
  void static_method(const char* signature, const std::string& help, Lambda lambda,
                     std::vector<Variant> defaults = {}) {
    describe_static(add(signature, help, std::move(defaults)), +lambda);
  }

 private:
  Method& add(const char* signature, const std::string& help, std::vector<Variant> defaults) {
    return info_.methods.emplace_back(
        Method{.signature = signature, .help = help, .defaults = std::move(defaults)});
  }

  template <class R, class... Parameters>
  static void describe(Method& method) {
    static_assert(sizeof...(Parameters) <= max_parameters);
    if constexpr (!std::is_void_v<R>) method.result = Convert<std::decay_t<R>>::type;
    method.parameters = {Convert<std::decay_t<Parameters>>::type...};
  }

  template <class R, class... Parameters, class Function, class... Self>
  static Variant call(Function function, [[maybe_unused]] const Variant* arguments, Self&... self) {
    return [&]<std::size_t... index>(std::index_sequence<index...>) -> Variant {
      if constexpr (std::is_void_v<R>) {
        function(self..., Convert<std::decay_t<Parameters>>::from(arguments[index])...);
        return {};
      } else {
        return function(self..., Convert<std::decay_t<Parameters>>::from(arguments[index])...);
      }
    }(std::index_sequence_for<Parameters...>{});
  }

  template <class R, class Self, class... Parameters>
  static void describe_method(Method& method, R (*typed)(Self&, Parameters...)) {
    describe<R, Parameters...>(method);
    method.function = reinterpret_cast<void (*)()>(typed);
    method.invoke = [](void (*function)(), Object* self, const Variant* arguments) {
      return call<R, Parameters...>(reinterpret_cast<decltype(typed)>(function), arguments,
                                    static_cast<T&>(*self));
    };
  }

  template <class R, class... Parameters>
  static void describe_static(Method& method, R (*typed)(Parameters...)) {
    describe<R, Parameters...>(method);
    method.is_static = true;
    method.function = reinterpret_cast<void (*)()>(typed);
    method.invoke = [](void (*function)(), Object*, const Variant* arguments) {
      return call<R, Parameters...>(reinterpret_cast<decltype(typed)>(function), arguments);
    };
  }

  ClassInfo& info_;
};

/// Declares every class to the engine, gives their help to the editor, and takes them back.
void register_classes();
void register_help();
void unregister_classes();

}  // namespace ecotone::godot
