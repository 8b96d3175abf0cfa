#include "binding/engine.hpp"

#include <stdexcept>
#include <utility>

namespace ecotone::godot {

Engine engine{};

namespace {

// A method is found by its name and the hash of its signature, which Godot never changes.
// `godot --dump-extension-api` lists them.
constexpr GDExtensionInt size_hash = 3173160232;
constexpr GDExtensionInt resize_hash = 848867239;
constexpr GDExtensionInt notification_hash = 4023243586;
constexpr GDExtensionInt unreference_hash = 2240911060;

constexpr std::pair<GDExtensionVariantType, const char*> arrays[] = {
    {GDEXTENSION_VARIANT_TYPE_ARRAY, "array"},
    {GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY, "packed_byte_array"},
    {GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY, "packed_int32_array"},
    {GDEXTENSION_VARIANT_TYPE_PACKED_INT64_ARRAY, "packed_int64_array"},
    {GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY, "packed_float32_array"},
    {GDEXTENSION_VARIANT_TYPE_PACKED_STRING_ARRAY, "packed_string_array"},
    {GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR2_ARRAY, "packed_vector2_array"},
    {GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY, "packed_vector3_array"},
    {GDEXTENSION_VARIANT_TYPE_PACKED_COLOR_ARRAY, "packed_color_array"}};

/// The functions that find more of the engine.
struct Finders {
  GDExtensionInterfaceGetProcAddress function;
  GDExtensionInterfaceGetVariantFromTypeConstructor wrap;
  GDExtensionInterfaceGetVariantToTypeConstructor unwrap;
  GDExtensionVariantGetInternalPtrFunc (*contents)(GDExtensionVariantType);
  GDExtensionInterfaceVariantGetPtrDestructor destroy;
  GDExtensionInterfaceVariantGetPtrBuiltinMethod builtin_method;
  GDExtensionInterfaceClassdbGetMethodBind class_method;
} find{};

template <class Pointer>
Pointer required(Pointer found, const std::string& name) {
  if (found == nullptr) {
    throw std::runtime_error("Ecotone cannot run in this build of Godot, which lacks '" + name +
                             "'. It needs Godot 4.6 or later; for a later Godot, update Ecotone.");
  }
  return found;
}

template <class Function>
void load(Function& function, const std::string& name) {
  function = reinterpret_cast<Function>(required(find.function(name.c_str()), name));
}

/// Godot logs an error when it is asked for a function that it lacks, so its version decides.
/// The older pair is deprecated in 4.7, and a build with `deprecated=no` leaves it out.
void load_class_functions() {
  GDExtensionInterfaceGetGodotVersion2 get_version = nullptr;
  load(get_version, "get_godot_version2");
  GDExtensionGodotVersion2 version{};
  get_version(&version);
  const bool newer = version.major > 4 || version.minor >= 7;
  engine.constructs_with_reference = newer;
  load(engine.construct_object, newer ? "classdb_construct_object3" : "classdb_construct_object2");
  load(engine.register_class,
       newer ? "classdb_register_extension_class6" : "classdb_register_extension_class5");
  load(engine.register_method, "classdb_register_extension_class_method");
  load(engine.unregister_class, "classdb_unregister_extension_class");
}

GDExtensionMethodBindPtr class_method(const std::string& owner, const std::string& name,
                                      GDExtensionInt hash) {
  return required(find.class_method(Name(owner).get(), Name(name).get(), hash), owner + "." + name);
}

GDExtensionPtrBuiltInMethod builtin_method(GDExtensionVariantType type, const std::string& owner,
                                           const std::string& name, GDExtensionInt hash) {
  return required(find.builtin_method(type, Name(name).get(), hash), owner + "." + name);
}

}  // namespace

void load_functions(GDExtensionInterfaceGetProcAddress get_proc_address,
                    GDExtensionClassLibraryPtr library) {
  engine = {};
  engine.library = library;
  find.function = get_proc_address;
  load(engine.print_error, "print_error");
  load(engine.variant_new_copy, "variant_new_copy");
  load(engine.variant_destroy, "variant_destroy");
  load(engine.variant_call, "variant_call");
  load(engine.variant_construct, "variant_construct");
  load(engine.variant_get_type, "variant_get_type");
  load(engine.variant_get_type_name, "variant_get_type_name");
  load(engine.variant_get_keyed, "variant_get_keyed");
  load(engine.variant_set_keyed, "variant_set_keyed");
  load(engine.variant_can_convert_strict, "variant_can_convert_strict");
  load(engine.variant_get_object_instance_id, "variant_get_object_instance_id");
  load(engine.string_new, "string_new_with_utf8_chars_and_len2");
  load(engine.string_to_utf8, "string_to_utf8_chars");
  load(engine.string_name_new, "string_name_new_with_utf8_chars_and_len");
  load(engine.array_set_typed, "array_set_typed");
  load(engine.get_singleton, "global_get_singleton");
  load(engine.object_from_id, "object_get_instance_from_id");
  load(engine.object_get_binding, "object_get_instance_binding");
  load(engine.object_set_binding, "object_set_instance_binding");
  load(engine.object_set_instance, "object_set_instance");
  load(engine.method_bind_ptrcall, "object_method_bind_ptrcall");
  load(engine.ref_set_object, "ref_set_object");
  load(find.wrap, "get_variant_from_type_constructor");
  load(find.unwrap, "get_variant_to_type_constructor");
  load(find.contents, "variant_get_ptr_internal_getter");
  load(find.destroy, "variant_get_ptr_destructor");
  load(find.builtin_method, "variant_get_ptr_builtin_method");
  load(find.class_method, "classdb_get_method_bind");
  for (const auto& [type, name] : arrays) {
    load(engine.element[type], std::string(name) + "_operator_index");
    load(engine.const_element[type], std::string(name) + "_operator_index_const");
  }
  load_class_functions();
}

void load_methods() {
  for (int index = 1; index < GDEXTENSION_VARIANT_TYPE_VARIANT_MAX; ++index) {
    const auto type = static_cast<GDExtensionVariantType>(index);
    const std::string name = "Variant type " + std::to_string(index);
    engine.wrap[type] = required(find.wrap(type), name);
    engine.unwrap[type] = required(find.unwrap(type), name);
    engine.contents[type] = required(find.contents(type), name);
    // Null for a type that owns nothing.
    engine.destroy[type] = find.destroy(type);
  }
  required(engine.destroy[GDEXTENSION_VARIANT_TYPE_STRING_NAME], "StringName's destructor");
  for (const auto& [type, name] : arrays) {
    engine.size[type] = builtin_method(type, name, "size", size_hash);
    engine.resize[type] = builtin_method(type, name, "resize", resize_hash);
  }
  engine.size[GDEXTENSION_VARIANT_TYPE_DICTIONARY] =
      builtin_method(GDEXTENSION_VARIANT_TYPE_DICTIONARY, "dictionary", "size", size_hash);
  engine.notification = class_method("Object", "notification", notification_hash);
  engine.unreference = class_method("RefCounted", "unreference", unreference_hash);
}

void load_help(const std::string& xml) {
  void (*load_xml)(const char*) = nullptr;
  load(load_xml, "editor_help_load_xml_from_utf8_chars");
  load_xml(xml.c_str());
}

Name::Name(std::string_view text) {
  engine.string_name_new(get(), text.empty() ? "" : text.data(),
                         static_cast<GDExtensionInt>(text.size()));
}

Name::~Name() { engine.destroy[GDEXTENSION_VARIANT_TYPE_STRING_NAME](get()); }

}  // namespace ecotone::godot
