#pragma once

#include <gdextension_interface.h>

/// The two ways in which Godot calls a `Method`. Neither lets an exception out.
namespace ecotone::godot {

/// From untyped code: the arguments may be anything.
void call_with_variants(void* method, GDExtensionClassInstancePtr self,
                        const GDExtensionConstVariantPtr* arguments, GDExtensionInt count,
                        GDExtensionVariantPtr result, GDExtensionCallError* error) noexcept;

/// From typed code: the arguments point at values of the declared types.
void call_with_pointers(void* method, GDExtensionClassInstancePtr self,
                        const GDExtensionConstTypePtr* arguments,
                        GDExtensionTypePtr result) noexcept;

}  // namespace ecotone::godot
