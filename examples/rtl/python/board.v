// A part whose pins a cocotb test drives.
`timescale 1ns / 1ps

module board #(
    parameter CONFIG = "slc sdr0 drive.dies=2"
);
  reg ce_n = 1, cle = 0, ale = 0, we_n = 1, re_n = 1;
  reg [7:0] out = 8'hzz;
  wire [7:0] dq = out;
  wire rb_n;

  nandscope_nand #(.CONFIG(CONFIG)) flash (ce_n, cle, ale, we_n, re_n, 1'b1, rb_n, dq, );
endmodule
