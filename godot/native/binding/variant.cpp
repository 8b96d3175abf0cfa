#include "binding/variant.hpp"

#include <cmath>
#include <new>

#include "binding/convert.hpp"
#include "ecotone/error.hpp"

namespace ecotone::godot {

void refuse(const std::string& cause) { throw Error(ErrorKind::argument, cause); }

std::string to_utf8(const void* string) {
  std::string text(static_cast<std::size_t>(engine.string_to_utf8(string, nullptr, 0)), '\0');
  engine.string_to_utf8(string, text.data(), static_cast<GDExtensionInt>(text.size()));
  return text;
}

std::string type_name(GDExtensionVariantType type) {
  Variant name = Variant::text("");
  engine.variant_get_type_name(type, name.contents());
  return to_utf8(name.contents());
}

Variant Variant::wrap(GDExtensionVariantType type, const void* value) {
  Variant result;
  engine.wrap[type](&result, const_cast<void*>(value));
  return result;
}

Variant Variant::empty(const Type& type) {
  Variant result;
  GDExtensionCallError error{};
  engine.variant_construct(type.id, &result, nullptr, 0, &error);
  if (type.element != GDEXTENSION_VARIANT_TYPE_NIL) {
    const Variant no_script;
    engine.array_set_typed(result.contents(), type.element, Name(type.class_name).get(),
                           &no_script);
  }
  return result;
}

Variant Variant::array(const Type& type, std::size_t size) {
  Variant result = empty(type);
  const auto count = static_cast<std::int64_t>(size);
  const void* arguments[] = {&count};
  std::int64_t error = 0;
  engine.resize[type.id](result.contents(), arguments, &error, 1);
  if (error != 0) throw std::bad_alloc();
  return result;
}

Variant Variant::text(std::string_view utf8) {
  // An empty String owns nothing, so it can be written over.
  Variant result = empty({GDEXTENSION_VARIANT_TYPE_STRING});
  if (!utf8.empty()) {
    engine.string_new(result.contents(), utf8.data(), static_cast<GDExtensionInt>(utf8.size()));
  }
  return result;
}

void* Variant::contents() const { return engine.contents[type()](const_cast<Variant*>(this)); }

Variant Variant::coerced(GDExtensionVariantType to) const {
  if (to == GDEXTENSION_VARIANT_TYPE_NIL || to == type()) return *this;
  if (to == GDEXTENSION_VARIANT_TYPE_VECTOR2I && type() == GDEXTENSION_VARIANT_TYPE_VECTOR2) {
    // The engine would cast these to 0 or to the lowest int, depending on the processor.
    const auto [x, y] = Convert<Vector2>::from(*this);
    const bool fits = std::abs(x) < 0x1p31F && std::abs(y) < 0x1p31F;
    if (!fits) refuse("a Vector2 that is NaN, infinite or too large names no cell");
  }
  if (engine.variant_can_convert_strict(type(), to) != 0) {
    Variant result;
    const void* arguments[] = {this};
    GDExtensionCallError error{};
    engine.variant_construct(to, &result, arguments, 1, &error);
    if (error.error == GDEXTENSION_CALL_OK && result.type() == to) return result;
  }
  refuse("expected " + type_name(to) + ", but got " + type_name(type()));
}

Variant Variant::call(std::string_view method, std::initializer_list<Variant> arguments) const {
  std::vector<const void*> pointers;
  for (const Variant& argument : arguments) pointers.push_back(&argument);
  Variant result;
  GDExtensionCallError error{};
  engine.variant_call(const_cast<Variant*>(this), Name(method).get(), pointers.data(),
                      static_cast<GDExtensionInt>(pointers.size()), &result, &error);
  if (error.error != GDEXTENSION_CALL_OK) {
    refuse("cannot call " + std::string(method) + " on this " + type_name(type()));
  }
  return result;
}

std::size_t Variant::size() const {
  std::int64_t size = 0;
  engine.size[type()](contents(), nullptr, &size, 0);
  return static_cast<std::size_t>(size);
}

const void* Variant::elements() const {
  return size() == 0 ? nullptr : engine.const_element[type()](contents(), 0);
}

void* Variant::writable_elements() {
  return size() == 0 ? nullptr : engine.element[type()](contents(), 0);
}

Dictionary::Dictionary(std::initializer_list<std::pair<std::string_view, Variant>> entries)
    : variant_(Variant::empty({GDEXTENSION_VARIANT_TYPE_DICTIONARY})) {
  for (const auto& [key, value] : entries) set(key, value);
}

Dictionary Dictionary::of(const Variant& dictionary) {
  return {Adopted(), dictionary.coerced(GDEXTENSION_VARIANT_TYPE_DICTIONARY)};
}

void Dictionary::set(std::string_view key, const Variant& value) {
  const Variant name = key;
  GDExtensionBool valid = 0;
  engine.variant_set_keyed(&variant_, &name, &value, &valid);
}

Variant Dictionary::get(std::string_view key) const { return find(key).value_or(Variant()); }

std::optional<Variant> Dictionary::find(const Variant& key) const {
  Variant value;
  GDExtensionBool valid = 0;
  engine.variant_get_keyed(&variant_, &key, &value, &valid);
  if (valid == 0) return std::nullopt;
  return std::optional<Variant>(std::in_place, std::move(value));
}

std::vector<std::string> Dictionary::keys() const {
  std::vector<std::string> names;
  for (const Variant& key : variant_.call("keys").as<std::vector<Variant>>()) {
    names.push_back(key.as<std::string>());
  }
  return names;
}

GDExtensionObjectPtr adopt(const char* class_name, Object* instance, bool notify) {
  static constexpr GDExtensionInstanceBindingCallbacks no_callbacks{};
  GDExtensionObjectPtr object = engine.construct_object(Name("RefCounted").get());
  engine.object_set_instance(object, Name(class_name).get(), instance);
  engine.object_set_binding(object, engine.library, instance, &no_callbacks);
  if (notify) {
    const std::int64_t postinitialize = 0;
    const GDExtensionBool reversed = 0;
    const void* arguments[] = {&postinitialize, &reversed};
    engine.method_bind_ptrcall(engine.notification, object, arguments, nullptr);
  }
  return object;
}

Variant hold(GDExtensionObjectPtr object) {
  Variant held = Variant::wrap(GDEXTENSION_VARIANT_TYPE_OBJECT, static_cast<const void*>(&object));
  if (engine.constructs_with_reference) {
    GDExtensionBool was_last = 0;
    engine.method_bind_ptrcall(engine.unreference, object, nullptr, &was_last);
  }
  return held;
}

Variant singleton(std::string_view name) {
  GDExtensionObjectPtr object = engine.get_singleton(Name(name).get());
  return Variant::wrap(GDEXTENSION_VARIANT_TYPE_OBJECT, static_cast<void*>(&object));
}

Object* instance_of(const Variant& object) {
  GDExtensionObjectPtr pointer =
      engine.object_from_id(engine.variant_get_object_instance_id(&object));
  if (pointer == nullptr) return nullptr;
  return static_cast<Object*>(engine.object_get_binding(pointer, engine.library, nullptr));
}

}  // namespace ecotone::godot
