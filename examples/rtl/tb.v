// The controller on two parts of four dies. It serves the commands of a directed test, and checks what it reads.
//   +ics             Use interrupts. The parts then need +nandscope=nand.ready_pin=interrupt
//   +commands=FILE   In place of commands.flash. Times are in ns, and ascend
//   +vcd             Write tb.vcd, for `gtkwave tb.gtkw`
// Built with DDR=1, it runs the bus of ddr.toml. Each command is then for both planes: the file has a line for each.
`timescale 1ns / 1ps

module tb #(
    parameter DDR = 0
);
  localparam DIES = 8, ROW_BITS = 11, MOST_COMMANDS = 1 << 16;
  localparam [1:0] READ = 0, PROGRAM = 1, ERASE = 2;

  reg clk = 0, reset = 1, ics = 0;
  always #5 clk = !clk;

  wire [1:0] ce_n;
  tri1 [1:0] rb_n;
  wire cle, ale, we_n, re_n, dq_enable, dqs_out, dqs_enable;
  wire [7:0] dq_out;
  wire [7:0] dq = dq_enable ? dq_out : 8'hzz;
  wire dqs = dqs_enable ? dqs_out : 1'bz;

  localparam PART = {"slc channel.toml ", DDR != 0 ? "ddr.toml" : "sdr5    "};
  nandscope_nand #(.CONFIG({PART, " part.way=0"})) way0 (ce_n[0], cle, ale, we_n, re_n, 1'b1, rb_n[0], dq, dqs);
  nandscope_nand #(.CONFIG({PART, " part.way=1"})) way1 (ce_n[1], cle, ale, we_n, re_n, 1'b1, rb_n[1], dq, dqs);

  reg command_valid = 0;
  reg [2:0] command_die;
  reg [1:0] command_op;
  reg [ROW_BITS-1:0] command_row;
  reg [31:0] command_id;
  wire [DIES-1:0] free, done;
  wire [2:0] die;
  wire [15:0] column;
  wire [7:0] write_data, read_data;
  wire read_valid, failed, sneaking, second_plane;

  nand_controller #(.DDR(DDR != 0), .TWO_PLANES(DDR != 0)) controller (.dq_in(dq), .*);

  // The commands in the order of the file, chained into a queue for each die.
  reg [63:0] arrivals[MOST_COMMANDS];
  reg [1:0] ops[MOST_COMMANDS];
  reg [ROW_BITS-1:0] rows[MOST_COMMANDS];
  integer successors[MOST_COMMANDS];
  integer heads[DIES], tails[DIES];
  integer commands = 0;

  task read_commands(input string path);
    reg [8*200-1:0] letters;
    reg [63:0] arrival;
    string line, op;
    integer file, fields, channel, way, lun, plane, block, page, d;
    for (d = 0; d < DIES; d++) heads[d] = -1;
    file = $fopen(path, "r");
    if (file == 0) $fatal(1, "cannot read %s", path);
    while ($fgets(letters, file) != 0) begin
      line = $sformatf("%0s", letters);
      fields = $sscanf(line, "%dns %s %d %d %d %d %d %d", arrival, op, channel, way, lun, plane, block, page);
      if (fields == 8 && (DDR == 0 || plane == 0)) begin
        if (commands == MOST_COMMANDS) $fatal(1, "%s has too many commands", path);
        d = 4 * way + lun;
        arrivals[commands] = arrival;
        ops[commands] = op == "read" ? READ : op == "erase" ? ERASE : PROGRAM;
        rows[commands] = {block[4:0], plane[0], page[4:0]};
        successors[commands] = -1;
        if (heads[d] < 0) heads[d] = commands;
        else successors[tails[d]] = commands;
        tails[d] = commands;
        commands++;
      end
    end
    if (commands == 0) $fatal(1, "%s has no commands", path);
  endtask

  // Each die's oldest command goes to the controller once it has arrived and the die is free.
  reg [DIES-1:0] serving = 0;
  reg [63:0] next_arrival = 0;
  always @(posedge clk) begin
    command_valid <= 0;
    if (!reset && (done != 0 || $time >= next_arrival)) begin
      if (done != 0) complete;
      issue;
    end
  end

  task issue;
    integer d, oldest;
    oldest = -1;
    next_arrival = ~0;
    for (d = 0; d < DIES; d++) begin
      if (free[d] && !serving[d] && heads[d] >= 0 && (oldest < 0 || heads[d] < heads[oldest])) oldest = d;
    end
    if (oldest >= 0) next_arrival = arrivals[heads[oldest]];
    if ($time >= next_arrival) begin
      {command_valid, command_die, command_id} <= {1'b1, oldest[2:0], heads[oldest]};
      {command_op, command_row} <= {ops[heads[oldest]], rows[heads[oldest]]};
      serving[oldest] = 1;
    end
  endtask

  // A page holds bytes that follow from the command that programmed it.
  integer writers[DIES<<ROW_BITS];
  function [7:0] pattern(input integer writer, input plane, input [15:0] at);
    pattern = writer < 0 ? 8'hff : 8'(writer * 37 + plane * 101 + at * 5 + (32'(at) >> 8));
  endfunction

  integer on_bus, wrong_bytes = 0, sneaks = 0, completed = 0;
  real latencies = 0;
  always @(posedge clk) on_bus <= heads[die];
  assign write_data = pattern(on_bus, second_plane, column);
  always @(posedge sneaking) sneaks++;
  always @(posedge clk)
    if (read_valid && read_data !== pattern(writers[{die, rows[on_bus]}], second_plane, column - 1))
      wrong_bytes++;

  task complete;
    integer d, page;
    reg [ROW_BITS-1:0] row;
    for (d = 0; d < DIES; d++) begin
      if (done[d]) begin
        row = rows[heads[d]];
        if (failed) $fatal(1, "command %0d failed", heads[d] + 1);
        if (ops[heads[d]] == PROGRAM) writers[{d[2:0], row}] = heads[d];
        if (ops[heads[d]] == ERASE)
          for (page = 0; page < 32; page++) writers[{d[2:0], row[10:5], page[4:0]}] = -1;
        latencies += $time - arrivals[heads[d]];
        heads[d] = successors[heads[d]];
        serving[d] = 0;
        completed++;
      end
    end
  endtask

  wire [31:0] violations = way0.violations + way1.violations;
  string path = "commands.flash";
  initial begin
    if ($value$plusargs("commands=%s", path));
    read_commands(path);
    for (integer page = 0; page < DIES << ROW_BITS; page++) writers[page] = -1;
    ics = $test$plusargs("ics") != 0;
    if ($test$plusargs("vcd")) begin
      $dumpfile("tb.vcd");
      $dumpvars(1, tb, controller);
    end
    #50 reset = 0;
    wait (completed == commands);
    $display("%0d commands in %.3f us, mean latency %.3f us, %0d sneaks, %0d wrong bytes, %0d violations",
             commands, ($time - arrivals[0]) / 1e3, latencies / commands / 1e3, sneaks, wrong_bytes, violations);
    if (wrong_bytes != 0 || violations != 0) $fatal(1, "FAILED");
    $finish;
  end
endmodule
