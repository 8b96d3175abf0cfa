#pragma once

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace ecotone::detail {

/// Gives this thread IEEE 754's default arithmetic for a scope, whatever rounding or
/// flush-to-zero mode the host has set.
class StandardFloats {
 public:
  StandardFloats(const StandardFloats&) = delete;
  StandardFloats& operator=(const StandardFloats&) = delete;

#if defined(__x86_64__) || defined(_M_X64)
  StandardFloats() {
    if (differs()) _mm_setcsr(standard);
  }
  ~StandardFloats() {
    if (differs()) _mm_setcsr(host_);
  }

 private:
  static constexpr unsigned standard = 0x1f80;
  static constexpr unsigned status_flags = 0x3f;
  [[nodiscard]] bool differs() const { return (host_ & ~status_flags) != standard; }

  unsigned host_ = _mm_getcsr();
#else
  StandardFloats() {
    std::fegetenv(&host_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~StandardFloats() { std::fesetenv(&host_); }

 private:
  std::fenv_t host_{};
#endif
};

}  // namespace ecotone::detail
