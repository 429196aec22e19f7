// For .ci/rtl: every call that steers the part, its transactions, and the modules for differential strobes and SCA.
`timescale 1ns / 1ps

module control;
  reg ce_n = 1, cle = 0, ale = 0, we_n = 1, re_n = 1, driving = 0;
  reg [7:0] out, in;
  wire [7:0] dq = driving ? out : 8'hzz;
  wire rb_n, dqs, dqs_c;

  nandscope_nand_diff #(.CONFIG("slc-1g sdr5 part.ignore=bad-block")) flash (
      ce_n, cle, ale, we_n, re_n, !re_n, 1'b1, rb_n, dq, dqs, dqs_c);

  reg ca_ce_n = 1, ca_clk = 0, drives_ca = 0;
  reg [1:0] pair;
  wire [1:0] ca = drives_ca ? pair : 2'bzz;
  wire [7:0] unused_dq;
  wire unused_dqs, sca_rb_n;

  nandscope_nand_sca #(.CONFIG("slc")) sca (ca_ce_n, ca_clk, ca, 1'b1, 1'b1, sca_rb_n, unused_dq, unused_dqs);

  task put(input is_command, input is_address, input [7:0] value);
    {cle, ale, out, driving, we_n} = {is_command, is_address, value, 2'b10};
    #10 we_n = 1;
    #10 {cle, ale, driving} = 0;
  endtask

  task get;
    #100 re_n = 0;
    #20 {in, re_n} = {dq, 1'b1};
    #200;
  endtask

  task open(input [7:0] opcode, input [15:0] row);
    put(1, 0, opcode);
    if (opcode != 8'h60) repeat (2) put(0, 1, 0);
    put(0, 1, row[7:0]);
    put(0, 1, row[15:8]);
    #100;
  endtask

  task confirm(input [7:0] opcode);
    put(1, 0, opcode);
    #100 wait (rb_n);
  endtask

  task need(input holds, input string what);
    if (holds !== 1) $fatal(1, "wrong: %s", what);
  endtask

  task need_status(input [7:0] wanted, input string what);
    put(1, 0, 8'h70);
    get;
    need(in === wanted, what);
  endtask

  task feature(input [7:0] address, input [7:0] value);
    put(1, 0, 8'hef);
    put(0, 1, address);
    #100 put(0, 0, value);
    repeat (3) put(0, 0, 0);
    #100 wait (rb_n);
  endtask

  // The header 0 is the die's turn to drive the byte.
  task packet(input [3:0] header, input [7:0] body);
    for (int index = 0; index < 6; index++) begin
      {drives_ca, pair} = {header != 0 || index < 2, 2'({body, header} >> 2 * index)};
      #1.5 {in, ca_clk} = {ca, in[7:2], !ca_clk};
      #0.5;
    end
    #200;
  endtask

  int erases = 0, confirms = 0;
  always @(flash.transactions) begin
    if (flash.opcode == 'h60) erases += flash.row;
    if (flash.opcode == 'hd0) confirms++;
  end

  initial begin
    flash.write_byte(5, 0, 8'h5a);  // At time 0.
    #100 {ce_n, ca_ce_n} = 0;
    #100 confirm(8'hff);

    flash.read_page(5);
    need(flash.page_bytes() == 2112 && flash.page[0] === 8'h5a && flash.page[2111] === 8'hff, "read_page");
    flash.write_page(6);
    flash.flip_bit(6, 0, 0);
    open(8'h00, 6);
    confirm(8'h30);
    get;
    need(in === 8'h5b, "write_page and flip_bit");

    flash.fail_next_program(7);
    open(8'h80, 7);
    confirm(8'h10);
    need_status(8'he1, "fail_next_program");
    flash.fail_next_erase(64);
    open(8'h60, 64);
    confirm(8'hd0);
    need_status(8'he1, "fail_next_erase");
    flash.mark_bad(128);
    need(flash.read_byte(128, 2048) === 0, "mark_bad");

    open(8'h60, 256);
    put(1, 0, 8'hd0);
    #1000 need(!rb_n, "busy");
    flash.power_off;
    #1 need(rb_n, "power_off");
    flash.power_on;
    #100 confirm(8'hff);
    need_status(8'he0, "power_on");
    need(erases == 64 + 256 && confirms == 2, "transactions");

    feature(2, 8'h06);
    feature(1, 8'h20);
    #100 {cle, out, driving, we_n} = {1'b1, 8'h70, 2'b10};
    #20 we_n = 1;
    #10 {cle, driving} = 0;
    #100 re_n = 0;
    #50 need({dqs, dqs_c} === 2'b01, "the preamble's complement");
    re_n = 1;
    #50 need({dqs, dqs_c, dq} === {2'b10, 8'he0}, "the complement of DQS");

    packet(2, 8'hff);
    packet(2, 8'h70);
    packet(0, 0);
    need(in === 8'h80, "a busy status on CA");
    wait (sca_rb_n) packet(2, 8'h70);
    packet(0, 0);
    need(in === 8'he0, "a ready status on CA");

    $display("control: %0d violations", flash.violations + sca.violations);
    if ($test$plusargs("astray")) flash.flip_bit(0, 2112, 0);
    #1 $finish;
  end
endmodule
