#pragma once

#include <filesystem>
#include <string>

#include "tb/stats/json.h"
#include "tb/sweep/study/plan.h"

namespace nandscope::tb {

/// A sweep's folder, in the format of docs/sweeps.md. A point's files are named after its id, so a result
/// that is there is up to date.
class Folder {
 public:
  static constexpr int format = 1;
  static constexpr const char* index = "sweep.json";
  static constexpr const char* table = "results.csv";
  static constexpr const char* results = "results.json";
  static constexpr const char* report = "report.html";

  /// Creates it and writes the index. Throws an InputError rather than replace what no sweep wrote.
  Folder(std::filesystem::path path, const Plan& plan);

  std::string file(const std::string& name) const { return path_ / name; }
  std::string result_file(std::size_t point) const { return file("points/" + plan_.id(point) + ".json"); }
  /// What the point's process said, if it failed.
  std::string log_file(std::size_t point) const { return file("points/" + plan_.id(point) + ".log"); }

  /// Null if there is none, or it is damaged.
  Json result(std::size_t point) const;
  /// The points with no result that passed. Of points with one id, only the first is listed.
  std::vector<std::size_t> missing() const;
  /// Removes what an earlier, failed attempt left.
  void forget(std::size_t point) const;

 private:
  void check_owner() const;
  void write_index() const;

  std::filesystem::path path_;
  const Plan& plan_;
};

}  // namespace nandscope::tb
