#include "boundary.hpp"

#include <array>
#include <new>

#include "ecotone/error.hpp"

namespace ecotone::c {
namespace {

// An array, because failing must not allocate, and MinGW mishandles thread-local destructors.
thread_local std::array<char, 2048> last_message{};

ecotone_status report(ecotone_status status, std::string_view message) {
  std::size_t size = std::min(message.size(), last_message.size() - 1);
  const auto inside_character = [&] { return (message[size] & 0xc0) == 0x80; };
  while (size > 0 && size < message.size() && inside_character()) --size;
  last_message[message.copy(last_message.data(), size)] = '\0';
  return status;
}

ecotone_status status_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::argument: return ECOTONE_ERROR_ARGUMENT;
    case ErrorKind::text: return ECOTONE_ERROR_TEXT;
    case ErrorKind::file: return ECOTONE_ERROR_FILE;
    case ErrorKind::data: return ECOTONE_ERROR_DATA;
    case ErrorKind::limit: return ECOTONE_ERROR_LIMIT;
  }
  return ECOTONE_ERROR_OTHER;
}

}  // namespace

void refuse(std::string cause, ecotone_status status) { throw Refusal{status, std::move(cause)}; }

ecotone_status report_exception() noexcept {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return report(refusal.status, refusal.cause);
  } catch (const Error& error) {
    return report(status_of(error.kind()), error.what());
  } catch (const std::bad_alloc&) {
    return report(ECOTONE_ERROR_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return report(ECOTONE_ERROR_OTHER, error.what());
  } catch (...) {
    return report(ECOTONE_ERROR_OTHER, "a callback threw an exception");
  }
}

std::size_t size_of_struct(const void* theirs, const char* name) {
  constexpr std::size_t largest = 4096;
  const std::size_t size = required(static_cast<const std::size_t*>(theirs), name);
  if (size == 0 || size > largest || size % alignof(std::size_t) != 0) {
    refuse("the struct_size of " + std::string(name) + " is " + std::to_string(size) +
           "; set it to the struct's sizeof");
  }
  return size;
}

}  // namespace ecotone::c

const char* ecotone_version() { return ECOTONE_VERSION; }

const char* ecotone_error_message() { return ecotone::c::last_message.data(); }
