#include "tb/stimulus/job/beside.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tb/io/quantity.h"
#include "tb/io/text_table.h"
#include "tb/monitors/stats/json.h"

namespace nandscope::tb {
namespace {

struct ComparedFigure {
  const char* name;
  const char* label;
  const char* latency;  ///< Its name among a result's latencies; null for a rate.
};

constexpr ComparedFigure compared_figures[] = {
    {"iops", "IOPS", nullptr},        {"mb_per_s", "MB/s", nullptr}, {"mean_us", "mean", "mean"},
    {"p50_us", "p50", "p50"},         {"p99_us", "p99", "p99"},      {"p99_9_us", "p99.9", "p99_9"},
    {"p99_99_us", "p99.99", "p99_99"}};

Json modelled_figure(const ComparedFigure& figure, bool write, const Json& load) {
  if (figure.latency) return load["latency_us"][write ? "write" : "read"][figure.latency];
  const double time_us = load["time_us"];
  if (figure.name == std::string_view("iops"))
    return quotient(1e6 * load[write ? "writes" : "reads"].get<double>(), time_us);
  return quotient(load[write ? "bytes_written" : "bytes_read"].get<double>(), time_us);
}

}  // namespace

void add_measured(const std::string& stream, const std::array<FioFigures, 2>& figures, Json& result) {
  const Json load = stream.empty() ? result["host"] : result["streams"][stream];
  for (const bool write : {false, true}) {
    for (const ComparedFigure& figure : compared_figures) {
      const auto measured = figures[write].find(figure.name);
      if (measured == figures[write].end()) continue;
      result["measured"][stream.empty() ? "workload" : stream][write ? "write" : "read"][figure.name] = {
          {"fio", measured->second}, {"model", modelled_figure(figure, write, load)}};
    }
  }
}

std::string measured_text(const Json& result) {
  if (!result.contains("measured")) return "";
  TextRows rows{{"Beside fio", "measured", "model", "model / measured"}};
  for (const auto& job : result["measured"].items()) {
    const std::string lead = result.contains("streams") ? job.key() + ' ' : "";
    for (const auto& way : job.value().items()) {
      for (const ComparedFigure& figure : compared_figures) {
        if (!way.value().contains(figure.name)) continue;
        const double fio = way.value()[figure.name]["fio"];
        const Json& model = way.value()[figure.name]["model"];
        const auto readable = figure.latency ? readable_time : readable_number;
        rows.push_back({fmt::format("  {}{} {}", lead, way.key(), figure.label), readable(fio),
                        model.is_null() ? "-" : readable(model),
                        model.is_null() ? "-" : readable_number(ratio(model.get<double>(), fio))});
      }
    }
  }
  return '\n' + text_table(rows, "<>", "");
}

}  // namespace nandscope::tb
