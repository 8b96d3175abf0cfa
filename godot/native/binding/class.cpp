#include "binding/class.hpp"

#include <array>
#include <exception>
#include <map>
#include <utility>

namespace ecotone::godot {
namespace {

constexpr std::uint32_t hint_array_type = 31;
constexpr std::uint32_t usage_default = 6;
constexpr std::uint32_t usage_nil_is_variant = 1U << 17;

const Declaration* declarations = nullptr;

std::map<std::string, ClassInfo>& classes() {
  static std::map<std::string, ClassInfo> by_name;
  return by_name;
}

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

/// How untyped code calls a method: the arguments may be anything.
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

/// How typed code calls a method: the arguments point at values of the declared types.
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

/// The method's name, then its parameters'.
std::vector<std::string> words_of(const std::string& signature) {
  constexpr const char* separators = "(, )";
  std::vector<std::string> words;
  for (std::size_t start = 0; start != std::string::npos;) {
    const std::size_t end = signature.find_first_of(separators, start);
    words.push_back(signature.substr(start, end - start));
    start = signature.find_first_not_of(separators, end);
  }
  return words;
}

/// Owns what a `GDExtensionPropertyInfo` points at.
class Property {
 public:
  Property(const Type& type, const std::string& name)
      : type_(type),
        name_(name),
        class_name_(typed_array() ? "" : type.class_name),
        hint_(element_name()) {}

  [[nodiscard]] GDExtensionPropertyInfo info() const {
    return {type_.id,
            name_.get(),
            class_name_.get(),
            typed_array() ? hint_array_type : 0,
            hint_.contents(),
            usage_default | (type_.id == GDEXTENSION_VARIANT_TYPE_NIL ? usage_nil_is_variant : 0)};
  }

 private:
  [[nodiscard]] bool typed_array() const { return type_.element != GDEXTENSION_VARIANT_TYPE_NIL; }
  [[nodiscard]] std::string element_name() const {
    if (!typed_array()) return "";
    return *type_.class_name != '\0' ? type_.class_name : type_name(type_.element);
  }

  Type type_;
  Name name_;
  Name class_name_;
  Variant hint_;
};

void register_method(const ClassInfo& owner, Method& method) {
  const std::vector<std::string> words = words_of(method.signature);
  method.label = std::string(owner.name) + "." + words[0];
  if (words.size() != method.parameters.size() + 1) {
    refuse(method.label + " does not name each of its parameters");
  }
  std::list<Property> parameters;
  std::vector<GDExtensionPropertyInfo> infos;
  infos.reserve(method.parameters.size());
  for (std::size_t index = 0; index < method.parameters.size(); ++index) {
    infos.push_back(parameters.emplace_back(method.parameters[index], words[index + 1]).info());
  }
  std::vector metadata(infos.size(), GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE);
  std::vector<GDExtensionVariantPtr> defaults;
  defaults.reserve(method.defaults.size());
  for (Variant& value : method.defaults) defaults.push_back(&value);
  const Property result(method.result.value_or(Type{}), "");
  GDExtensionPropertyInfo result_info = result.info();
  const Name name(words[0]);

  GDExtensionClassMethodInfo info{};
  info.name = name.get();
  info.method_userdata = &method;
  info.call_func = call_with_variants;
  info.ptrcall_func = call_with_pointers;
  info.method_flags = GDEXTENSION_METHOD_FLAG_NORMAL;
  if (method.is_static) info.method_flags |= GDEXTENSION_METHOD_FLAG_STATIC;
  info.has_return_value = method.result.has_value();
  info.return_value_info = &result_info;
  info.argument_count = static_cast<std::uint32_t>(infos.size());
  info.arguments_info = infos.data();
  info.arguments_metadata = metadata.data();
  info.default_argument_count = static_cast<std::uint32_t>(defaults.size());
  info.default_arguments = defaults.data();
  engine.register_method(engine.library, Name(owner.name).get(), &info);
}

void register_class(ClassInfo& declared) {
  GDExtensionClassCreationInfo5 info{};
  info.is_exposed = 1;
  info.class_userdata = &declared;
  info.create_instance_func = [](void* userdata, GDExtensionBool notify) {
    const auto& created = *static_cast<const ClassInfo*>(userdata);
    return adopt(created.name, created.create(), notify != 0);
  };
  info.free_instance_func = [](void*, void* instance) { delete static_cast<Object*>(instance); };
  engine.register_class(engine.library, Name(declared.name).get(), Name("RefCounted").get(), &info);
  for (Method& method : declared.methods) register_method(declared, method);
}

std::string element(const std::string& tag, const std::string& text) {
  return "<" + tag + ">" + Variant(text).call("xml_escape").as<std::string>() + "</" + tag + ">";
}

/// The editor knows the signatures already, and takes only the words from this.
std::string help_page(const ClassInfo& declared) {
  const std::size_t first_line = declared.help.find('\n');
  std::string xml = std::string("<class name=\"") + declared.name + "\" inherits=\"RefCounted\">";
  xml += element("brief_description", declared.help.substr(0, first_line));
  xml += element("description", declared.help) + "<methods>";
  for (const Method& method : declared.methods) {
    xml += "<method name=\"" + words_of(method.signature)[0] + "\">";
    xml += element("description", method.help) + "</method>";
  }
  return xml + "</methods></class>";
}

}  // namespace

Declaration::Declaration(void (*declare)()) noexcept
    : run(declare), next(std::exchange(declarations, this)) {}

ClassInfo& class_info(const char* name) {
  return classes().try_emplace(name, ClassInfo{.name = name}).first->second;
}

void register_classes() {
  for (const Declaration* each = declarations; each != nullptr; each = each->next) each->run();
  for (auto& [name, declared] : classes()) register_class(declared);
}

void register_help() {
  for (const auto& [name, declared] : classes()) load_help(help_page(declared));
}

void unregister_classes() {
  for (const auto& [name, declared] : classes()) {
    engine.unregister_class(engine.library, Name(name).get());
  }
  classes().clear();
}

}  // namespace ecotone::godot
