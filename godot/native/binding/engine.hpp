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
  GDExtensionInterfaceGetProcAddress get_proc_address;
  GDExtensionClassLibraryPtr library;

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
  GDExtensionInterfaceObjectGetInstanceFromId object_from_id;
  GDExtensionInterfaceObjectGetInstanceBinding object_get_binding;
  GDExtensionInterfaceObjectSetInstanceBinding object_set_binding;
  GDExtensionInterfaceObjectSetInstance object_set_instance;
  GDExtensionInterfaceObjectMethodBindPtrcall method_bind_ptrcall;
  GDExtensionInterfaceClassdbConstructObject2 construct_object;
  GDExtensionInterfaceRefSetObject ref_set_object;
  GDExtensionMethodBindPtr notification;

  using Element = void* (*)(GDExtensionConstTypePtr array, GDExtensionInt index);
  ByType<GDExtensionVariantFromTypeConstructorFunc> wrap;
  ByType<GDExtensionTypeFromVariantConstructorFunc> unwrap;
  ByType<GDExtensionVariantGetInternalPtrFunc> contents;
  ByType<GDExtensionPtrDestructor> destroy;
  ByType<GDExtensionPtrBuiltInMethod> size;
  ByType<GDExtensionPtrBuiltInMethod> resize;
  ByType<Element> element;
  ByType<Element> const_element;

  template <class Function>
  [[nodiscard]] Function find(const std::string& name) const {
    return reinterpret_cast<Function>(get_proc_address(name.c_str()));
  }
};

extern Engine engine;

void load_engine(GDExtensionInterfaceGetProcAddress get_proc_address,
                 GDExtensionClassLibraryPtr library);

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
