// A channel controller: it keeps one command for each die, and decides what goes on the bus next.
//
// Without `ics` it is the scheme `wocs`: it polls every busy die after each burst, and while the bus is idle.
// With `ics` the ready pins are interrupt lines. It polls only when one is low, and leaves a burst to do so or
// to start a die's next command: a sneak.
//
// With TWO_PLANES each command is for the same page or block of both planes.
`timescale 1ns / 1ps

module nand_controller #(
    parameter [0:0] DDR = 0,
    parameter [0:0] TWO_PLANES = 0,
    parameter WAY_BITS = 1,
    parameter LUN_BITS = 2,
    parameter ROW_BITS = 11,  // Page, plane and block.
    parameter PLANE_BIT = 5,
    parameter [15:0] PAGE_BYTES = 512,
    parameter DIE_BITS = WAY_BITS + LUN_BITS,
    parameter WAYS = 1 << WAY_BITS,
    parameter DIES = 1 << DIE_BITS
) (
    input clk,
    input reset,
    input ics,

    // A die takes a command while it is `free`. Lower ids go first.
    output [    DIES-1:0] free,
    input                 command_valid,
    input  [DIE_BITS-1:0] command_die,
    input  [         1:0] command_op,     // 0 read, 1 program, 2 erase
    input  [ROW_BITS-1:0] command_row,
    input  [        31:0] command_id,
    output reg [DIES-1:0] done,           // For one tick.
    output reg            failed,

    output reg [DIE_BITS-1:0] die,  // Whose phase is on the bus,
    output reg                second_plane,  // and for which plane.
    output     [        15:0] column,
    input      [         7:0] write_data,
    output                    read_valid,
    output     [         7:0] read_data,
    output reg                sneaking,

    output [WAYS-1:0] ce_n,
    output            cle,
    output            ale,
    output            we_n,
    output            re_n,
    output [     7:0] dq_out,
    output            dq_enable,
    input  [     7:0] dq_in,
    output            dqs_out,
    output            dqs_enable,
    input  [WAYS-1:0] rb_n
);
  localparam LUNS = 1 << LUN_BITS;
  localparam [1:0] READ = 0, PROGRAM = 1, ERASE = 2;
  localparam [2:0] NOTHING = 0, RESET = 1, POLL = 2, SELECT = 3;
  localparam [2:0] COMMAND = 4, DATA_IN = 5, DATA_OUT = 6, AWAIT = 7;
  // Ticks from a status byte until the line that it released is seen high: tRHW, the pull-up, the synchroniser.
  localparam [5:0] T_RELEASE = 10 + 20 + 2;

  // Sets of dies. A die is in at most one of the first four.
  reg [DIES-1:0] wants_command, wants_data_in, busy, wants_data_out;
  reg [DIES-1:0] reads, erases, resetting;
  reg [DIES-1:0] half_done;  // With the first plane's command or burst.
  reg [DIES-1:0] asked;  // In this round of polls.
  reg [DIES-1:0] chosen;  // By a 78h, with no other die of its way addressed since.
  reg [ROW_BITS-1:0] rows[0:DIES-1];
  reg [32*DIES-1:0] ids, busy_since;
  reg [31:0] confirms;

  reg [2:0] phase;  // The one on the bus, or the last.
  reg powered_on, sweeping;
  reg [DIE_BITS-1:0] left_die;  // Whose burst waits while `sneaking`,
  reg [15:0] left_column;  // and where.
  reg [WAYS-1:0] rb_sampled, line_high;
  reg [6*WAYS-1:0] masked;  // Ticks until each interrupt line counts again.

  function [DIES-1:0] only(input [DIE_BITS-1:0] one);
    only = {{DIES - 1{1'b0}}, 1'b1} << one;
  endfunction

  function [DIES-1:0] way_of(input [DIE_BITS-1:0] one);
    way_of = {{DIES - LUNS{1'b0}}, {LUNS{1'b1}}} << (one >> LUN_BITS << LUN_BITS);
  endfunction

  function [DIES-1:0] siblings(input [DIE_BITS-1:0] one);
    siblings = way_of(one) & ~only(one);
  endfunction

  // The die of a set with the lowest key.
  function [DIE_BITS-1:0] first(input [DIES-1:0] set, input [32*DIES-1:0] keys);
    integer d;
    begin
      first = 0;
      for (d = 1; d < DIES; d = d + 1)
      if (set[d] && (!set[first] || keys[32*d+:32] < keys[32*first+:32])) first = d[DIE_BITS-1:0];
    end
  endfunction

  // What each die's line says.
  wire [DIES-1:0] high, interrupts;
  for (genvar d = 0; d < DIES; d = d + 1) begin : line
    assign high[d] = line_high[d/LUNS];
    assign interrupts[d] = !high[d] && masked[6*(d/LUNS)+:6] == 0;
  end

  wire [DIES-1:0] unasked = busy & ~asked;
  wire [DIES-1:0] polls_due = ics ? unasked & interrupts : sweeping ? unasked : 0;
  wire [DIES-1:0] wants_burst = wants_data_in | wants_data_out;
  wire [DIES-1:0] half_loaded = wants_data_in & half_done;
  wire [DIES-1:0] in_use = busy | wants_data_out | half_loaded | (sneaking ? only(left_die) : 0);
  wire [DIES-1:0] settled = ics ? 0 : busy & reads & high;  // A high R/B# saves a read its poll.
  assign free = ~(wants_command | wants_burst | busy);

  // The next phase: polls that are due, then commands without data, then bursts.
  reg [2:0] next;
  reg [DIE_BITS-1:0] next_die;
  always @* begin
    next_die = sneaking ? left_die : first(half_loaded != 0 ? half_loaded : wants_burst, ids);
    if (!powered_on) next = RESET;
    else if (resetting != 0) begin
      next = AWAIT;
      next_die = first(resetting, 0);
    end else if (phase == SELECT) {next, next_die} = {DATA_OUT, die};
    else if (wants_command[die] && half_done[die]) {next, next_die} = {COMMAND, die};
    else if (polls_due != 0) begin
      next = POLL;
      next_die = first(polls_due, ics ? busy_since : 0);
    end else if (wants_command != 0) begin
      next = COMMAND;
      next_die = first(wants_command, ids);
    end else if (wants_data_in[next_die]) next = DATA_IN;
    // Only a 78h makes the other dies of a way let go of DQ. Under DDR a burst resumes with 05h, which names no die.
    else if (wants_data_out[next_die])
      next = !chosen[next_die] && ((in_use & siblings(next_die)) != 0 || (DDR && sneaking)) ? SELECT : DATA_OUT;
    else if (!ics && unasked != 0) begin
      next = POLL;
      next_die = first(unasked, 0);
    end else next = NOTHING;
  end

  wire idle, ending;
  wire resumes = sneaking && (next == DATA_IN || next == DATA_OUT);
  wire [LUN_BITS-1:0] lun = next_die[LUN_BITS-1:0];
  wire [ROW_BITS-1:0] row = rows[next_die] | ROW_BITS'(half_done[next_die]) << PLANE_BIT;
  wire plane_ends = phase == COMMAND || ((phase == DATA_IN || phase == DATA_OUT) && column == PAGE_BYTES);
  wire last_plane_ends = plane_ends && second_plane == TWO_PLANES;

  nand_phy #(
      .DDR(DDR),
      .WAYS(WAYS),
      .PAGE_BYTES(PAGE_BYTES)
  ) phy (
      .start_reset(next == RESET),
      .start_await(next == AWAIT),
      .start_read(next == COMMAND && !erases[next_die]),
      .start_erase(next == COMMAND && erases[next_die]),
      .start_data_in(next == DATA_IN),
      .start_data_out(next == DATA_OUT),
      .start_status(next == POLL || next == SELECT),
      .more_planes(TWO_PLANES && !half_done[next_die] && (next == COMMAND || next == DATA_IN)),
      .way(next == RESET ? {WAYS{1'b1}} : {{WAYS - 1{1'b0}}, 1'b1} << (next_die >> LUN_BITS)),
      .row({{24 - LUN_BITS - ROW_BITS{1'b0}}, lun, row}),
      .first_column(resumes ? left_column : 16'd0),
      .leave(ics && (polls_due != 0 || wants_command != 0)),
      .*
  );

  integer i;
  always @(posedge clk) begin
    {line_high, rb_sampled} <= {rb_sampled, rb_n};
    done <= 0;
    if (masked != 0)
      for (i = 0; i < WAYS; i = i + 1) if (masked[6*i+:6] != 0) masked[6*i+:6] <= masked[6*i+:6] - 1;

    // A round of polls is over when it has asked everybody, or when its interrupt has gone.
    if (unasked == 0) sweeping <= 0;
    if (unasked == 0) asked <= 0;
    else if (ics && asked != 0)
      for (i = 0; i < DIES; i = i + 1) if (high[i] || (unasked & way_of(i[DIE_BITS-1:0])) == 0) asked[i] <= 0;

    if (settled != 0) {busy, wants_data_out} <= {busy & ~settled, wants_data_out | settled};

    if (command_valid) begin
      wants_command[command_die] <= command_op != PROGRAM;
      wants_data_in[command_die] <= command_op == PROGRAM;
      reads[command_die] <= command_op == READ;
      erases[command_die] <= command_op == ERASE;
      rows[command_die] <= command_row;
      ids[32*command_die+:32] <= command_id;
    end

    if (idle && next != NOTHING) begin
      {phase, die, second_plane, powered_on} <= {next, next_die, half_done[next_die], 1'b1};
      if (resumes) sneaking <= 0;
      chosen <= chosen & ~siblings(next_die) | (next == POLL || next == SELECT ? only(next_die) : 0);
    end

    if (ending) begin
      if (phase == DATA_IN || phase == DATA_OUT) begin
        sweeping <= 1;
        if (!ics) asked <= 0;
        if (column != PAGE_BYTES) {sneaking, left_die, left_column} <= {1'b1, die, column};
      end
      if (plane_ends) half_done[die] <= !last_plane_ends;
      if (last_plane_ends && phase != DATA_OUT) begin
        wants_command[die] <= 0;
        wants_data_in[die] <= 0;
        busy[die] <= 1;
        asked[die] <= 0;
        busy_since[32*die+:32] <= confirms;
        confirms <= confirms + 1;
      end
      if (last_plane_ends && phase == DATA_OUT) begin
        wants_data_out[die] <= 0;
        {done, failed} <= {only(die), 1'b0};
      end
      if (phase == AWAIT && read_data[6]) resetting <= resetting & ~way_of(die);
      if (phase == POLL) asked[die] <= 1;
      if (phase == POLL && busy[die] && read_data[6]) begin  // RDY
        busy[die] <= 0;
        if (reads[die]) wants_data_out[die] <= 1;
        else {done, failed} <= {only(die), read_data[0]};
        masked[6*(die>>LUN_BITS)+:6] <= T_RELEASE;
      end
    end

    if (reset) begin
      {wants_command, wants_data_in, busy, wants_data_out, reads, erases, half_done, asked} <= 0;
      {busy_since, ids, masked} <= 0;
      {chosen, confirms, powered_on, sweeping, sneaking, phase, die} <= 0;
      resetting <= {DIES{1'b1}};
    end
  end
endmodule
