#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <filesystem>
#include <map>
#include <new>
#include <utility>

#include "command.hpp"
#include "parse.hpp"

namespace ecotone::cli {
namespace {

constexpr const char* overview = R"(WORLD is a preset's name, a recipe file or a save (.ecotone).

Examples:
  ecotone generate continents --seed 7 -o map.png
  ecotone presets living > mine.toml
  ecotone explain mine.toml --cell 10,12
  ecotone simulate mine.toml --scenario war.toml --ticks 200 -o war.gif

'ecotone COMMAND --help' lists a command's options.
Exit status: 0 done, 1 bad input or failure, 2 bad usage.)";

struct Declared {
  Syntax syntax;
  std::unique_ptr<Command> command;
};

std::map<std::string, Declared>& commands() {
  static std::map<std::string, Declared> by_name;
  return by_name;
}

/// Shows an option as the manual does: its name and value, with no marks for how often it comes.
class HelpFormatter final : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    if (option->get_positional() || option->get_type_size() == 0) return "";
    return " " + option->get_type_name();
  }
  std::string make_usage(const CLI::App* app, std::string /*name*/) const override {
    if (app->get_parent() == nullptr) return "\nUsage: ecotone COMMAND [OPTIONS]\n";
    std::string arguments;
    std::string required;
    for (const CLI::Option* option : app->get_options()) {
      const std::string name = option->get_name();
      if (option->get_positional()) {
        arguments += option->get_required() ? " " + name : " [" + name + "]";
      } else if (option->get_required()) {
        required += " " + name + make_option_opts(option);
      }
    }
    return fmt::format("\nUsage: ecotone {}{}{} [OPTIONS]\n", app->get_name(), arguments, required);
  }
};

/// CLI11 only splits the words. Its own numbers read 010 as eight and saturate on overflow.
void declare(CLI::App& app, const Syntax& syntax) {
  CLI::App* command = app.add_subcommand(syntax.name, syntax.summary)->group("Commands");
  std::string footer = "Examples:";
  for (const std::string& example : syntax.examples) {
    footer += fmt::format("\n  ecotone {}{}{}", syntax.name, example.empty() ? "" : " ", example);
  }
  command->footer(footer);
  for (const Option& option : syntax.options) {
    if (option.value.empty()) {
      command->add_flag(option.name, option.help)->disable_flag_override();
    } else {
      command->add_option(option.name, option.help)
          ->type_name(option.value)
          ->take_all()
          ->allow_extra_args(false)
          ->required(option.times == Times::once);
    }
  }
}

void take_values(const CLI::App& command, const Option& option) {
  const std::string name = option.name.substr(0, option.name.find(','));
  const std::vector<std::string>& values = command.get_option(name)->results();
  if (values.size() > 1 && option.times != Times::any && !option.value.empty()) {
    throw UsageError(name + " is given more than once");
  }
  for (const std::string& value : values) {
    try {
      option.take(value);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{} {}: {}", name, value, error.what()));
    }
  }
}

[[noreturn]] void refuse_command(const std::string& cause) {
  std::vector<std::string_view> names;
  for (const auto& [name, declared] : commands()) names.emplace_back(name);
  throw UsageError(fmt::format("{}; choose from {}", cause, fmt::join(names, ", ")));
}

/// Runs the command that the arguments name, or prints help or the version.
void run_command_line(int argc, const char* const* argv, Console& console) {
  CLI::App app("Ecotone: living terrain for strategy games", "ecotone");
  app.formatter(std::make_shared<HelpFormatter>());
  app.get_formatter()->column_width(23);
  app.get_formatter()->label("Positionals", "Arguments");
  app.set_help_flag("-h,--help", "Print this help");
  app.set_version_flag("--version", "ecotone " ECOTONE_VERSION)->description("Print the version");
  app.require_subcommand(0, 1);
  for (const auto& [name, declared] : commands()) declare(app, declared.syntax);
  app.footer(overview);

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return console.print(app.help());
  } catch (const CLI::CallForVersion&) {
    return console.print(app.version() + "\n");
  } catch (const CLI::ParseError& error) {
    if (!app.get_subcommands().empty()) throw UsageError(error.what());
    refuse_command(fmt::format("unknown command '{}'", argv[1]));
  }

  if (app.get_subcommands().empty()) refuse_command("a command is needed");
  const CLI::App& parsed = *app.get_subcommands().front();
  const auto& [syntax, command] = commands().at(parsed.get_name());
  for (const Option& option : syntax.options) take_values(parsed, option);
  command->run(console);
}

/// Returns the exit status.
int run_program(int argc, const char* const* argv) {
#ifdef SIGXFSZ
  // A file-size limit then fails the write, which cleans up after itself.
  std::signal(SIGXFSZ, SIG_IGN);
#endif
  Console console;
  try {
    run_command_line(argc, argv, console);
    return 0;
  } catch (const UsageError& error) {
    console.report("error", error.what());
    console.log("Add --help for options and examples.\n");
    return 2;
  } catch (const Error& error) {
    console.report(error);
  } catch (const std::bad_alloc&) {
    console.report("error", "out of memory; try a smaller --size or --region");
  } catch (const std::exception& error) {
    console.report("error", error.what());
  }
  return 1;
}

}  // namespace

Options joined(std::initializer_list<Options> groups) {
  Options all;
  for (const Options& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

Options picked(Options options, std::initializer_list<std::string_view> names) {
  std::erase_if(options,
                [&](const Option& option) { return std::ranges::count(names, option.name) == 0; });
  return options;
}

Option json_option(bool& json) {
  return {"--json", "", "Print one JSON object", [&json](const std::string&) { json = true; }};
}

bool register_command(std::unique_ptr<Command> command) {
  const Syntax syntax = command->syntax();
  return commands().emplace(syntax.name, Declared{syntax, std::move(command)}).second;
}

}  // namespace ecotone::cli

#ifdef _WIN32
// The arguments of `main` are in a code page that lacks most letters.
int wmain(int argc, wchar_t** wide) {
  std::vector<std::string> words;
  std::vector<const char*> argv;
  for (int i = 0; i < argc; ++i) words.push_back(ecotone::cli::path_text(wide[i]));
  for (const std::string& word : words) argv.push_back(word.c_str());
  return ecotone::cli::run_program(argc, argv.data());
}
#else
int main(int argc, char** argv) { return ecotone::cli::run_program(argc, argv); }
#endif
