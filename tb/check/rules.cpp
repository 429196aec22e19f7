#include "tb/check/rules.h"

#include <fmt/core.h>

namespace nandscope::tb {

const RuleRow rule_table[rule_count] = {
    {"busy-die", "a die takes only status, reset and suspend until it is known to be ready"},
    {"address-range", "the die, plane, block and page exist"},
    {"plane-address", "one operation takes each plane once, at one page or word line"},
    {"page-order", "the pages of a block are programmed in ascending order, once between erases"},

    {"unknown-opcode", "the opcode is a known one"},
    {"address-cycles", "a command has its number of address cycles"},
    {"confirm", "a command ends with its own closing opcode"},
    {"odd-column", "NV-DDR columns are even"},
    {"lun-select", "a command goes to the selected die, and 78h selects it while a sibling is busy"},
    {"status-contention", "70h follows a 78h while a sibling is busy"},
    {"column-change", "data follows a status read only after 05h or 06h, or 00h if no sibling is busy"},
    {"no-data", "data goes out only from a plane that has read a page"},
    {"no-program", "data in and 85h belong to an open program, or to a copyback in the same plane"},
    {"resume-address", "85h returns to the plane that 80h opened"},
    {"register-cleared", "without program clear, 80h wipes the registers of all the target's dies"},
    {"cache-sequence", "31h and 3Fh follow a read, and no other operation starts while the array works"},
    {"suspend", "61h stops a program or erase, only reads follow, and D2h resumes it"},
    {"bus-overlap", "a bus carries one thing at a time"},
    {"ce-contention", "only one target is enabled while data goes out"},
    {"unknown-level", "an enabled target sees no x or z, and not both CLE and ALE"},
    {"sca-packet", "a packet is whole and has a known header"},
    {"sca-frame", "data moves between one SCE and its SCT, and its die takes no command meanwhile"},

    {"tWC", "WE# falling to WE# falling"},
    {"tWP", "WE# low"},
    {"tWH", "WE# high"},
    {"tCS", "CE# falling to WE# rising"},
    {"tCH", "WE# rising to CE# rising"},
    {"tCEH", "CE# high"},
    {"tCALS", "CLE and ALE steady before WE# rises"},
    {"tCALH", "CLE and ALE steady after WE# rises"},
    {"tDS", "DQ steady before WE# rises"},
    {"tDH", "DQ steady after WE# rises"},
    {"tWB", "a confirm to the target's next command; R/B# falls within it"},
    {"tWHR", "a status or ID command to RE# falling"},
    {"tRR", "R/B# rising to RE# falling"},
    {"tRHW", "the last byte out to WE# falling"},
    {"tADL", "a program's address to its data"},
    {"tCCS", "a column change to its data"},
    {"tRC", "RE# cycle"},
    {"tRP", "RE# low, in SDR"},
    {"tREH", "RE# high, in SDR"},
    {"tDSC", "DQS cycle of data in"},
    {"tRPRE", "RE# low before its first rising edge"},
    {"tRPST", "the last RE# edge to the burst's exit"},
    {"tRPSTH", "the exit to RE# rising"},
    {"tWPRE", "DQS low before its first rising edge"},
    {"tWPST", "the last DQS edge to the burst's exit"},
    {"tWPSTH", "the exit to the release of DQS"},
    {"tCACI", "CA clock cycle, in SCA"},
};

void Findings::report(Rule rule, Place place, std::string_view detail) const {
  if (wanted(rule)) sink_({rule, place, std::string(detail)});
}

void Findings::too_soon(Rule rule, Place place, Time since, Time least) const {
  if (!wanted(rule)) return;
  report(rule, place,
         fmt::format("{}: {}, but at least {} is needed", rule_table[static_cast<std::size_t>(rule)].summary,
                     in_ns(place.time - since), in_ns(least)));
}

std::string in_ns(Time time) {
  std::string text = fmt::format("{}{}.{:03}", time < 0 ? "-" : "", std::abs(time / ns), std::abs(time % ns));
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text + " ns";
}

}  // namespace nandscope::tb
