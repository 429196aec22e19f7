// As much of IEEE 1364's vpi_user.h as vpi.cpp needs, so that the module builds where no simulator is
// installed.
#pragma once

#include <cstdint>

namespace vpi {

using Handle = struct Object*;

struct Time {
  std::int32_t type;
  std::uint32_t high, low;
  double real;
};

struct Vector {
  std::int32_t aval, bval;
};

struct Value {
  std::int32_t format;
  union {
    const char* text;
    std::int32_t integer;
    double real;
    Vector* vector;
  };
};

struct Callback {
  std::int32_t reason;
  std::int32_t (*routine)(Callback*);
  Handle object;
  Time* time;
  Value* value;
  std::int32_t index;
  void* user_data;
};

struct SystemTask {
  std::int32_t type, function_type;
  const char* name;
  std::int32_t (*call)(char*);
  std::int32_t (*compile)(char*) = nullptr;
  std::int32_t (*size)(char*) = nullptr;
  char* user_data = nullptr;
};

inline constexpr std::int32_t sys_task = 1, sys_function = 2, int_function = 1, no_delay = 1;
inline constexpr std::int32_t sim_time = 2, suppress_time = 3;
inline constexpr std::int32_t int_val = 6, string_val = 8, vector_val = 9, suppress_val = 13;
inline constexpr std::int32_t full_name = 3, time_precision = 12, scope = 84, sys_tf_call = 85, argument = 89;
inline constexpr std::int32_t value_change = 1, read_write_synch = 6, after_delay = 9, end_of_simulation = 12;

extern "C" {
Handle vpi_register_systf(const SystemTask* task);
Handle vpi_register_cb(Callback* callback);
Handle vpi_handle(std::int32_t type, Handle from);
Handle vpi_iterate(std::int32_t type, Handle from);
Handle vpi_scan(Handle iterator);
std::int32_t vpi_free_object(Handle object);
std::int32_t vpi_get(std::int32_t property, Handle object);
char* vpi_get_str(std::int32_t property, Handle object);
void vpi_get_time(Handle object, Time* time);
void vpi_get_value(Handle object, Value* value);
Handle vpi_put_value(Handle object, Value* value, Time* when, std::int32_t flags);
std::int32_t vpi_printf(const char* format, ...);
}

}  // namespace vpi
