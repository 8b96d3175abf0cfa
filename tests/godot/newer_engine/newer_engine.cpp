// An extension that loads the add-on's library, and shows it the running Godot 4.6 as 4.7 built
// with `deprecated=no`. There a new RefCounted already holds one reference.

#include <dlfcn.h>
#include <gdextension_interface.h>

#include <string_view>

namespace {

GDExtensionInterfaceGetProcAddress real_address;
GDExtensionClassCreateInstance2 create_instance;
// Godot 4.7 takes over the reference of an object that it asked a class for. 4.6 cannot, so such
// an object gets none, and is freed too early if the library gives one back.
thread_local bool engine_is_asking = false;

template <class Function>
Function real(const char* name) {
  return reinterpret_cast<Function>(real_address(name));
}

void get_version(GDExtensionGodotVersion2* version) {
  real<GDExtensionInterfaceGetGodotVersion2>("get_godot_version2")(version);
  version->minor = 7;
}

GDExtensionObjectPtr construct_object3(GDExtensionConstStringNamePtr class_name) {
  GDExtensionObjectPtr object =
      real<GDExtensionInterfaceClassdbConstructObject2>("classdb_construct_object2")(class_name);
  if (engine_is_asking) return object;
  void* method_name = nullptr;
  real<GDExtensionInterfaceStringNameNewWithLatin1Chars>("string_name_new_with_latin1_chars")(
      static_cast<void*>(&method_name), "init_ref", 1);
  constexpr GDExtensionInt hash = 2240911060;
  GDExtensionMethodBindPtr init_ref = real<GDExtensionInterfaceClassdbGetMethodBind>(
      "classdb_get_method_bind")(class_name, static_cast<void*>(&method_name), hash);
  GDExtensionBool done = 0;
  real<GDExtensionInterfaceObjectMethodBindPtrcall>("object_method_bind_ptrcall")(init_ref, object,
                                                                                  nullptr, &done);
  return object;
}

void register_class6(GDExtensionClassLibraryPtr library, GDExtensionConstStringNamePtr name,
                     GDExtensionConstStringNamePtr parent,
                     const GDExtensionClassCreationInfo5* given) {
  // All of the library's classes share one function.
  create_instance = given->create_instance_func;
  GDExtensionClassCreationInfo5 info = *given;
  info.create_instance_func = [](void* userdata, GDExtensionBool notify) {
    engine_is_asking = true;
    GDExtensionObjectPtr object = create_instance(userdata, notify);
    engine_is_asking = false;
    return object;
  };
  real<GDExtensionInterfaceClassdbRegisterExtensionClass5>("classdb_register_extension_class5")(
      library, name, parent, &info);
}

GDExtensionInterfaceFunctionPtr newer_address(const char* function) {
  using Pointer = GDExtensionInterfaceFunctionPtr;
  const std::string_view name = function;
  if (name == "get_godot_version2") return reinterpret_cast<Pointer>(get_version);
  if (name == "classdb_construct_object3") return reinterpret_cast<Pointer>(construct_object3);
  if (name == "classdb_register_extension_class6")
    return reinterpret_cast<Pointer>(register_class6);
  const bool deprecated = name == "classdb_construct_object2" ||
                          name == "classdb_register_extension_class4" ||
                          name == "classdb_register_extension_class5";
  return deprecated ? nullptr : real_address(function);
}

}  // namespace

extern "C" __attribute__((visibility("default"))) GDExtensionBool
newer_engine_init(GDExtensionInterfaceGetProcAddress get_proc_address,
                  GDExtensionClassLibraryPtr library, GDExtensionInitialization* initialization) {
  real_address = get_proc_address;
  const auto entry = reinterpret_cast<GDExtensionInitializationFunction>(
      dlsym(dlopen(ECOTONE_GODOT_LIBRARY, RTLD_NOW), "ecotone_godot_init"));
  return entry(newer_address, library, initialization);
}
