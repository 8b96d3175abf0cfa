#include "binding/engine.hpp"

#include <utility>

namespace ecotone::godot {

Engine engine{};

namespace {

// A method is found by its name and the hash of its signature, which Godot never changes.
// `godot --dump-extension-api` lists them.
constexpr GDExtensionInt size_hash = 3173160232;
constexpr GDExtensionInt resize_hash = 848867239;
constexpr GDExtensionInt notification_hash = 4023243586;

template <class Function>
void load(Function& function, const std::string& name) {
  function = engine.find<Function>(name);
}

void load_types() {
  const auto wrap = engine.find<GDExtensionInterfaceGetVariantFromTypeConstructor>(
      "get_variant_from_type_constructor");
  const auto unwrap = engine.find<GDExtensionInterfaceGetVariantToTypeConstructor>(
      "get_variant_to_type_constructor");
  const auto contents =
      engine.find<GDExtensionVariantGetInternalPtrFunc (*)(GDExtensionVariantType)>(
          "variant_get_ptr_internal_getter");
  const auto destroy =
      engine.find<GDExtensionInterfaceVariantGetPtrDestructor>("variant_get_ptr_destructor");
  for (int index = 1; index < GDEXTENSION_VARIANT_TYPE_VARIANT_MAX; ++index) {
    const auto type = static_cast<GDExtensionVariantType>(index);
    engine.wrap[type] = wrap(type);
    engine.unwrap[type] = unwrap(type);
    engine.contents[type] = contents(type);
    engine.destroy[type] = destroy(type);
  }
}

void load_arrays() {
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
  const auto method =
      engine.find<GDExtensionInterfaceVariantGetPtrBuiltinMethod>("variant_get_ptr_builtin_method");
  for (const auto& [type, name] : arrays) {
    engine.size[type] = method(type, Name("size").get(), size_hash);
    engine.resize[type] = method(type, Name("resize").get(), resize_hash);
    load(engine.element[type], std::string(name) + "_operator_index");
    load(engine.const_element[type], std::string(name) + "_operator_index_const");
  }
}

}  // namespace

void load_engine(GDExtensionInterfaceGetProcAddress get_proc_address,
                 GDExtensionClassLibraryPtr library) {
  engine.get_proc_address = get_proc_address;
  engine.library = library;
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
  load(engine.object_from_id, "object_get_instance_from_id");
  load(engine.object_get_binding, "object_get_instance_binding");
  load(engine.object_set_binding, "object_set_instance_binding");
  load(engine.object_set_instance, "object_set_instance");
  load(engine.method_bind_ptrcall, "object_method_bind_ptrcall");
  load(engine.construct_object, "classdb_construct_object2");
  load(engine.ref_set_object, "ref_set_object");
  load_types();
  load_arrays();
  engine.notification =
      engine.find<GDExtensionInterfaceClassdbGetMethodBind>("classdb_get_method_bind")(
          Name("Object").get(), Name("notification").get(), notification_hash);
}

Name::Name(std::string_view text) {
  engine.string_name_new(get(), text.empty() ? "" : text.data(),
                         static_cast<GDExtensionInt>(text.size()));
}

Name::~Name() { engine.destroy[GDEXTENSION_VARIANT_TYPE_STRING_NAME](get()); }

}  // namespace ecotone::godot
