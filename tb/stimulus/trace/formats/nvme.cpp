// The tracepoint of Linux's NVMe driver:
//   ... time: nvme_setup_cmd: nvme0: disk=nvme0n1, qid=1, ... cmd=(nvme_cmd_read slba=8, len=7, ...)
#include <algorithm>

#include "tb/stimulus/trace/formats/tracepoint.h"

namespace nandscope::tb {
namespace {

const Field* find_nvme_setup(const Fields& fields) {
  return std::find_if(fields.begin(), fields.end(), [](const Field& field) {
    const Field name = tracepoint_name(field);
    return name.is("nvme_setup_cmd") || name.is("nvme_setup_nvm_cmd");  // The latter before Linux 4.19.
  });
}

/// What follows `key` in the first field that starts so, up to a comma or a parenthesis. Empty if there is
/// none.
Field value_after(std::string_view key, const Field* from, const Fields& fields) {
  for (; from != fields.end(); ++from) {
    if (!Field{from->text.substr(0, key.size())}.is(key)) continue;
    const std::string_view value = from->text.substr(key.size());
    return {value.substr(0, value.find_first_of(",)"))};
  }
  return {};
}

class NvmeParser final : public Parser {
 public:
  explicit NvmeParser(const ParserSetup& setup)
      : units_(setup.units),
        clock_(setup),
        devices_(setup.devices),
        unit_given_(setup.options.address_unit != 0) {}

  bool parse(const Fields& fields, Record& record) override {
    const Field* const name = find_nvme_setup(fields);
    if (name == fields.end()) return false;
    const Field command = value_after("cmd=(", name, fields);
    if (command.text.empty())
      throw BadLine(
          "the event has no cmd=(...); take ftrace's own trace file, in which the kernel spells it out");
    if (value_after("qid=", name, fields).text == "0") return false;  // The admin queue.

    const bool write = command.is("nvme_cmd_write"), flush = command.is("nvme_cmd_flush");
    record.op = flush ? ftl::RequestOp::flush : write ? ftl::RequestOp::write : ftl::RequestOp::read;
    record.block.other_command = !write && !flush && !command.is("nvme_cmd_read");
    has_trims_ = has_trims_ || command.is("nvme_cmd_dsm");
    record.offset = record.bytes = 0;
    if (!flush && !record.block.other_command) {
      record.offset = units_.offset_of(value_after("slba=", name, fields));
      record.bytes = units_.size_of(value_after("len=", name, fields)) + units_.size;  // It counts from 0.
    }
    record.time = clock_.time_before(name, fields);
    const Field disk = value_after("disk=", name, fields);
    record.device = devices_.id((disk.text.empty() ? value_after("nsid=", name, fields) : disk).text);
    return true;
  }

  bool is_cut(const Fields& fields) const override {
    return find_nvme_setup(fields) != fields.end() && fields.end()[-1].text.back() != ')';
  }

  std::vector<std::string> notes() const override {
    std::vector<std::string> notes;
    if (!unit_given_) {
      notes.emplace_back(
          "The NVMe driver's events count blocks, taken here as 512 bytes. For a namespace with blocks of 4 "
          "KiB, "
          "add --set trace.address_unit=4KiB.");
    }
    if (has_trims_)
      notes.emplace_back(
          "Its trims are left out, as the driver does not give their ranges. block_rq_issue does.");
    return notes;
  }

 private:
  TraceUnits units_;
  TracepointClock clock_;
  Devices& devices_;
  bool unit_given_;
  bool has_trims_ = false;
};

}  // namespace

bool is_nvme_event(const Fields& fields) { return find_nvme_setup(fields) != fields.end(); }

std::unique_ptr<Parser> make_nvme_parser(const ParserSetup& setup) {
  return std::make_unique<NvmeParser>(setup);
}

}  // namespace nandscope::tb
