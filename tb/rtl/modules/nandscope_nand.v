// A NAND target: `nandscope rtl` prints what to add to a simulator's command line. CONFIG holds presets, files and
// KEY=VALUE words. +nandscope="WORDS" adds more to every instance at run time.
module nandscope_nand #(
    parameter CONFIG = "slc sdr0"
) (
    input       ce_n,
    input       cle,
    input       ale,
    input       we_n,  // The clock of the clocked NV-DDR,
    input       re_n,  // and its W/R#.
    input       wp_n,
    output      rb_n,  // Open drain, with its own pull-up.
    inout [7:0] dq,
    inout       dqs    // Leave it open under SDR.
);
  timeunit 1ps; timeprecision 1ps;

  localparam PINOUT = " ";
  wire [18:0] inputs = {4'b0000, ce_n, cle, ale, we_n, re_n, wp_n, dqs, dq};

  `include "nandscope_body.vh"
endmodule
