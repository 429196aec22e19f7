#include "tb/tests/run/apart.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

namespace nandscope::tb {

Json apart(const std::function<Json()>& work) {
  std::FILE* const file = std::tmpfile();
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    Json result;
    try {
      result = work();
    } catch (const std::exception& error) {
      result["errors"].push_back(error.what());
    }
    std::fputs(result.dump().c_str(), file);
    _exit(std::fclose(file));
  }
  int status = 0;
  waitpid(child, &status, 0);
  std::rewind(file);
  Json result;
  if (status == 0) result = Json::parse(file);
  if (status != 0) result["errors"].push_back(fmt::format("crashed with wait status {}", status));
  std::fclose(file);
  return result;
}

Json run_with(const Settings& settings) {
  Json result = apart([&] { return simulate(load_config({}, settings)); });
  EXPECT_TRUE(passed(result)) << result["errors"].dump(1)
                              << fmt::format("\nnandscope run --set {}", fmt::join(settings, " --set "));
  return result;
}

double sum(const Json& numbers) {
  double total = 0;
  for (const double number : numbers) total += number;
  return total;
}

}  // namespace nandscope::tb
