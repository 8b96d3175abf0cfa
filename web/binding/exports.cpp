// The module's three functions. Requests and answers are JSON, with any bytes beside them.
#include <new>

#include "session.hpp"

namespace ecotone::web {
namespace {

Session& session() {
  static Session only;
  return only;
}

std::string answer_text(const char* request) {
  Json answer;
  try {
    answer["value"] = session().answer(Json::parse(request));
  } catch (const Error& error) {
    answer["error"] = describe(error);
  } catch (const Json::exception& error) {
    answer["error"] = describe(Error(ErrorKind::argument, error.what()));
  }
  return answer.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace
}  // namespace ecotone::web

extern "C" {

/// The answer lasts until the next call. Null means that memory ran out.
const char* ecotone_web_call(const char* request) {
  static std::string answer;
  try {
    answer = ecotone::web::answer_text(request);
  } catch (const std::bad_alloc&) {
    return nullptr;
  } catch (const std::length_error&) {
    return nullptr;
  }
  return answer.c_str();
}

const std::uint8_t* ecotone_web_bytes() { return ecotone::web::session().bytes().data(); }

std::size_t ecotone_web_byte_count() { return ecotone::web::session().bytes().size(); }
}
