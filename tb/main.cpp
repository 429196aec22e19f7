#include <systemc>

#include <cstdlib>

#include "tb/cli/program.h"

int sc_main(int argc, char** argv) { return nandscope::tb::run_program(argc, argv); }

int main(int argc, char** argv) {
  setenv("SC_COPYRIGHT_MESSAGE", "DISABLE", 1);
  return sc_core::sc_elab_and_sim(argc, argv);
}
