// nandscope_nand with the separate command and address bus of ONFI 5.2.
module nandscope_nand_sca #(
    parameter CONFIG = "tlc"
) (
    input       ca_ce_n,
    input       ca_clk,
    inout [1:0] ca,
    input       re_n,
    input       wp_n,
    output      rb_n,
    inout [7:0] dq,
    inout       dqs
);
  timeunit 1ps; timeprecision 1ps;

  localparam PINOUT = " controller.scheme=sca ";
  wire [18:0] inputs = {4'b1000, ca_ce_n, ca, ca_clk, re_n, wp_n, dqs, dq};

  `include "nandscope_body.vh"

  assign ca = outputs[25] ? outputs[27:26] : 2'bzz;
endmodule
