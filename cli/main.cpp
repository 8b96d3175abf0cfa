#include <csignal>
#include <new>
#include <string>

#include "command.hpp"
#include "console.hpp"
#include "ecotone/error.hpp"
#include "error_text.hpp"

int main(int argc, char** argv) {
  using namespace ecotone::cli;
#ifdef SIGXFSZ
  // A file-size limit then fails the write, which cleans up after itself.
  std::signal(SIGXFSZ, SIG_IGN);
#endif
  Console console;
  try {
    run_command_line(argc, argv, console);
    return 0;
  } catch (const UsageError& error) {
    console.complain(error_text(error.what()) + "Add --help for options and examples.\n");
    return 2;
  } catch (const ecotone::Error& error) {
    console.complain(error_text(error));
  } catch (const std::bad_alloc&) {
    console.complain(error_text("out of memory; try a smaller --size or --region"));
  } catch (const std::exception& error) {
    console.complain(error_text(error.what()));
  }
  return 1;
}
