// A small host and die on an SDR bus in timing mode 1, as an example of a dump from someone else's RTL.
// With +hasty the host asks for a status byte too early.
`timescale 1ns / 100ps

module nand_die (input cen, cle, wen, ren, inout [7:0] io, output ryby);
  reg busy = 0, status = 0, drive = 0;
  assign ryby = busy ? 1'b0 : 1'bz;
  assign io = !drive ? 8'hzz : !status ? 8'h5a : busy ? 8'h80 : 8'he0;

  event start;
  always @(posedge wen)
    if (!cen && cle) begin
      status = io == 8'h70;
      if (io == 8'hff || io == 8'h30 || io == 8'h10) ->start;
    end
  always @(start) begin
    #60 busy = 1;
    #2000 busy = 0;
  end
  always @(ren) drive <= #20 !ren && !cen;
endmodule

module tb;
  reg [1:0] nand_cen = 2'b11;
  reg nand_cle = 0, nand_ale = 0, nand_wen = 1, nand_ren = 1;
  reg [7:0] out = 8'hzz;
  wire [7:0] nand_io = out;
  tri1 nand_ryby;
  nand_die die (nand_cen[1], nand_cle, nand_wen, nand_ren, nand_io, nand_ryby);

  task put(input cle, input ale, input [7:0] value);
    begin
      {nand_cle, nand_ale, out, nand_wen} = {cle, ale, value, 1'b0};
      #30 nand_wen = 1;
      #20 {nand_cle, nand_ale, out} = {2'b00, 8'hzz};
    end
  endtask

  task get;
    begin
      nand_ren = 0;
      #35 nand_ren = 1;
      #25;
    end
  endtask

  task open(input [7:0] opcode, input [23:0] row);
    begin
      put(1, 0, opcode);
      repeat (2) put(0, 1, 0);
      put(0, 1, row[7:0]);
      put(0, 1, row[15:8]);
      put(0, 1, row[23:16]);
    end
  endtask

  task confirm(input [7:0] opcode);
    begin
      put(1, 0, opcode);
      @(posedge nand_ryby) #30;
    end
  endtask

  initial begin
    $dumpfile("sdr_host.vcd");
    $dumpvars(0, tb);
    #100 nand_cen[1] = 0;
    #20 confirm(8'hff);

    open(8'h80, 24'h000283);
    #400 repeat (4) put(0, 0, 8'h5a);
    confirm(8'h10);
    put(1, 0, 8'h70);
    #($test$plusargs("hasty") ? 25.5 : 70) get;

    #100 open(8'h00, 24'h000283);
    confirm(8'h30);
    repeat (4) get;
    #50 nand_cen[1] = 1;
    #100 $finish;
  end
endmodule
