#pragma once

#include <gdextension_interface.h>

#include <array>
#include <string>
#include <string_view>

namespace ecotone::godot {

template <class T>
using ByType = std::array<T, GDEXTENSION_VARIANT_TYPE_VARIANT_MAX>;

/// The parts of Godot's C interface that the binding uses. Filled once, as the library loads.
struct Engine {
  GDExtensionClassLibraryPtr library;
  /// From Godot 4.7 on, a `RefCounted` from `construct_object` already holds one reference.
  bool constructs_with_reference;

  GDExtensionInterfacePrintError print_error;
  GDExtensionInterfaceVariantNewCopy variant_new_copy;
  GDExtensionInterfaceVariantDestroy variant_destroy;
  GDExtensionInterfaceVariantCall variant_call;
  GDExtensionInterfaceVariantConstruct variant_construct;
  GDExtensionInterfaceVariantGetType variant_get_type;
  GDExtensionInterfaceVariantGetTypeName variant_get_type_name;
  GDExtensionInterfaceVariantGetKeyed variant_get_keyed;
  GDExtensionInterfaceVariantSetKeyed variant_set_keyed;
  GDExtensionInterfaceVariantCanConvertStrict variant_can_convert_strict;
  GDExtensionInterfaceVariantGetObjectInstanceId variant_get_object_instance_id;
  GDExtensionInterfaceStringNewWithUtf8CharsAndLen2 string_new;
  GDExtensionInterfaceStringToUtf8Chars string_to_utf8;
  GDExtensionInterfaceStringNameNewWithUtf8CharsAndLen string_name_new;
  GDExtensionInterfaceArraySetTyped array_set_typed;
  GDExtensionInterfaceGlobalGetSingleton get_singleton;
  GDExtensionInterfaceObjectGetInstanceFromId object_from_id;
  GDExtensionInterfaceObjectGetInstanceBinding object_get_binding;
  GDExtensionInterfaceObjectSetInstanceBinding object_set_binding;
  GDExtensionInterfaceObjectSetInstance object_set_instance;
  GDExtensionInterfaceObjectMethodBindPtrcall method_bind_ptrcall;
  GDExtensionInterfaceRefSetObject ref_set_object;
  // The versions of these two in Godot 4.7 have the same types, and differ only in that reference.
  GDExtensionInterfaceClassdbConstructObject2 construct_object;
  GDExtensionInterfaceClassdbRegisterExtensionClass5 register_class;
  GDExtensionInterfaceClassdbRegisterExtensionClassMethod register_method;
  GDExtensionInterfaceClassdbUnregisterExtensionClass unregister_class;
  GDExtensionMethodBindPtr notification;
  GDExtensionMethodBindPtr unreference;

  using Element = void* (*)(GDExtensionConstTypePtr array, GDExtensionInt index);
  ByType<GDExtensionVariantFromTypeConstructorFunc> wrap;
  ByType<GDExtensionTypeFromVariantConstructorFunc> unwrap;
  ByType<GDExtensionVariantGetInternalPtrFunc> contents;
  ByType<GDExtensionPtrDestructor> destroy;
  ByType<GDExtensionPtrBuiltInMethod> size;
  ByType<GDExtensionPtrBuiltInMethod> resize;
  ByType<Element> element;
  ByType<Element> const_element;
};

extern Engine engine;

/// Finds the engine's functions, and calls none but that for its version. These three throw if the
/// engine lacks something, and name it.
void load_functions(GDExtensionInterfaceGetProcAddress get_proc_address,
                    GDExtensionClassLibraryPtr library);
/// Finds what the engine has only once its types are registered.
void load_methods();
/// Gives the editor a class's help page. Other builds of Godot do not have the function.
void load_help(const std::string& xml);

/// A Godot `StringName`.
class Name {
 public:
  explicit Name(std::string_view text);
  Name(const Name&) = delete;
  Name& operator=(const Name&) = delete;
  ~Name();

  [[nodiscard]] void* get() const { return static_cast<void*>(&handle_); }

 private:
  mutable void* handle_ = nullptr;
};

}  // namespace ecotone::godot
