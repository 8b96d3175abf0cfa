#include <cstdio>
#include <exception>

#include "binding/class.hpp"

#ifdef _WIN32
#define ECOTONE_ENTRY __declspec(dllexport)
#else
#define ECOTONE_ENTRY __attribute__((visibility("default")))
#endif

namespace ecotone::godot {
namespace {

void report(const std::exception& error) {
  if (engine.print_error != nullptr) {
    engine.print_error(error.what(), "initialize", "ecotone", 0, 1);
  } else {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
  }
}

void initialize(void* /*userdata*/, GDExtensionInitializationLevel level) {
  try {
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
      load_methods();
      register_classes();
    }
    if (level == GDEXTENSION_INITIALIZATION_EDITOR) register_help();
  } catch (const std::exception& error) {
    report(error);
  }
}

void deinitialize(void* /*userdata*/, GDExtensionInitializationLevel level) {
  if (level == GDEXTENSION_INITIALIZATION_SCENE) unregister_classes();
}

}  // namespace
}  // namespace ecotone::godot

extern "C" ECOTONE_ENTRY GDExtensionBool
ecotone_godot_init(GDExtensionInterfaceGetProcAddress get_proc_address,
                   GDExtensionClassLibraryPtr library, GDExtensionInitialization* initialization) {
  try {
    ecotone::godot::load_functions(get_proc_address, library);
  } catch (const std::exception& error) {
    ecotone::godot::report(error);
    return 0;
  }
  initialization->minimum_initialization_level = GDEXTENSION_INITIALIZATION_SCENE;
  initialization->initialize = ecotone::godot::initialize;
  initialization->deinitialize = ecotone::godot::deinitialize;
  return 1;
}
