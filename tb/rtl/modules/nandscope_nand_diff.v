// nandscope_nand with the complements of RE# and DQS, which count once feature 02h has switched them on.
module nandscope_nand_diff #(
    parameter CONFIG = "slc sdr0"
) (
    input       ce_n,
    input       cle,
    input       ale,
    input       we_n,
    input       re_n,
    input       re_c,
    input       wp_n,
    output      rb_n,
    inout [7:0] dq,
    inout       dqs,
    inout       dqs_c
);
  timeunit 1ps; timeprecision 1ps;

  localparam PINOUT = " ";
  wire [18:0] inputs = {2'b01, re_c, dqs_c, ce_n, cle, ale, we_n, re_n, wp_n, dqs, dq};

  `include "nandscope_body.vh"

  assign dqs_c = outputs[24] ? !outputs[8] : 1'bz;
endmodule
