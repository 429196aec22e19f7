#pragma once

#include <cstdint>

#include "hw/base/units.h"

namespace nandscope::ftl {

enum class Arbitration : std::uint8_t { round_robin, weighted };

/// The `host.link.*` keys. The defaults make the link free.
struct LinkOptions {
  std::uint64_t bandwidth = 0;  ///< Bytes a second; 0 for no limit.
  Time latency = 0;             ///< Each way.
  bool full_duplex = true;
  std::uint32_t packet = 0;           ///< The most payload in one; 0 if the link has no packets.
  std::uint32_t packet_overhead = 0;  ///< Bytes.

  /// What a transfer puts on the link.
  std::uint64_t with_packets(std::uint64_t bytes) const {
    return packet ? bytes + divide_up<std::uint64_t>(bytes, packet) * packet_overhead : bytes;
  }
  /// The same for NVMe's command or completion. Without packets they take no bandwidth.
  std::uint64_t message(bool command) const { return packet ? with_packets(command ? 64 : 16) : 0; }
};

/// Those of the `host.*` keys that describe the drive.
struct FrontConfig {
  std::uint32_t queue_depth = 256;  ///< How many requests may be open, from all queues together.
  Arbitration arbitration = Arbitration::round_robin;
  LinkOptions link;
};

}  // namespace nandscope::ftl
