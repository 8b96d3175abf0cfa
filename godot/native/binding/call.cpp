#include "binding/call.hpp"

#include <exception>

#include "binding/class.hpp"

namespace ecotone::godot {
namespace {

using Arguments = std::array<Variant, max_parameters>;

void report(const Method& method, const char* cause) {
  engine.print_error(cause, method.label.c_str(), "ecotone", 0, 0);
}

Variant invoke(const Method& method, void* self, Arguments& arguments) noexcept {
  try {
    for (std::size_t index = 0; index < method.parameters.size(); ++index) {
      const GDExtensionVariantType wanted = method.parameters[index].id;
      Variant& argument = arguments[index];
      // Null is no object of ours, which the object's own conversion says best.
      if (argument.type() != wanted && wanted != GDEXTENSION_VARIANT_TYPE_OBJECT) {
        argument = argument.coerced(wanted);
      }
    }
    return method.invoke(method.function, static_cast<Object*>(self), arguments.data());
  } catch (const std::exception& error) {
    report(method, error.what());
  } catch (...) {
    report(method, "unknown failure");
  }
  return Variant::empty(method.result.value_or(Type{}));
}

Variant read(const Type& type, const void* value) {
  if (value == nullptr) return {};
  if (type.id == GDEXTENSION_VARIANT_TYPE_NIL) return *static_cast<const Variant*>(value);
  return Variant::wrap(type.id, value);
}

void write(const Type& type, Variant value, void* target) {
  if (type.id == GDEXTENSION_VARIANT_TYPE_NIL) {
    *static_cast<Variant*>(target) = std::move(value);
  } else if (type.id == GDEXTENSION_VARIANT_TYPE_OBJECT) {
    GDExtensionObjectPtr object =
        engine.object_from_id(engine.variant_get_object_instance_id(&value));
    if (object != nullptr) engine.ref_set_object(target, object);
  } else {
    if (engine.destroy[type.id] != nullptr) engine.destroy[type.id](target);
    engine.unwrap[type.id](target, &value);
  }
}

}  // namespace

void call_with_variants(void* method, GDExtensionClassInstancePtr self,
                        const GDExtensionConstVariantPtr* arguments, GDExtensionInt count,
                        GDExtensionVariantPtr result, GDExtensionCallError* error) noexcept {
  const Method& called = *static_cast<const Method*>(method);
  const auto given = static_cast<std::size_t>(count);
  const std::size_t most = called.parameters.size();
  const std::size_t least = most - called.defaults.size();
  if (given < least || given > most) {
    error->error = given < least ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                                 : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
    error->expected = static_cast<std::int32_t>(given < least ? least : most);
    return;
  }
  Arguments values;
  for (std::size_t index = 0; index < most; ++index) {
    values[index] = index < given ? *static_cast<const Variant*>(arguments[index])
                                  : called.defaults[index - least];
  }
  error->error = GDEXTENSION_CALL_OK;
  *static_cast<Variant*>(result) = invoke(called, self, values);
}

void call_with_pointers(void* method, GDExtensionClassInstancePtr self,
                        const GDExtensionConstTypePtr* arguments,
                        GDExtensionTypePtr result) noexcept {
  const Method& called = *static_cast<const Method*>(method);
  Arguments values;
  for (std::size_t index = 0; index < called.parameters.size(); ++index) {
    values[index] = read(called.parameters[index], arguments[index]);
  }
  Variant value = invoke(called, self, values);
  if (called.result && result != nullptr) write(*called.result, std::move(value), result);
}

}  // namespace ecotone::godot
