#include <exception>

#include "binding/class.hpp"

#ifdef _WIN32
#define ECOTONE_ENTRY __declspec(dllexport)
#else
#define ECOTONE_ENTRY __attribute__((visibility("default")))
#endif

namespace ecotone::godot {
namespace {

void initialize(void* /*userdata*/, GDExtensionInitializationLevel level) {
  try {
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
      load_engine(engine.get_proc_address, engine.library);
      register_classes();
    }
    if (level == GDEXTENSION_INITIALIZATION_EDITOR) register_help();
  } catch (const std::exception& error) {
    engine.print_error(error.what(), "initialize", "ecotone", 0, 1);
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
  ecotone::godot::engine.get_proc_address = get_proc_address;
  ecotone::godot::engine.library = library;
  initialization->minimum_initialization_level = GDEXTENSION_INITIALIZATION_SCENE;
  initialization->initialize = ecotone::godot::initialize;
  initialization->deinitialize = ecotone::godot::deinitialize;
  return 1;
}
