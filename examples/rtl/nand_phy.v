// Puts one phase at a time on an ONFI bus, from a clock of 100 MHz. In SDR timing mode 5 a bus cycle is two ticks.
// Under NV-DDR2 a command or address takes four, and a byte of data one.
`timescale 1ns / 1ps

module nand_phy #(
    parameter [0:0] DDR = 0,
    parameter WAYS = 2,
    parameter [15:0] PAGE_BYTES = 512
) (
    input clk,
    input reset,

    // A phase starts when `idle` and one of these is high.
    output                  idle,
    input                   start_reset,     // FFh
    input                   start_await,     // 70h, a byte
    input                   start_read,      // 00h, address, 30h
    input                   start_erase,     // 60h, row, D0h
    input                   start_data_in,   // 80h or, past column 0, 85h; address, data, 10h
    input                   start_data_out,  // 06h, address or, past column 0 under DDR, 05h, column; E0h, data
    input                   start_status,    // 78h, row, a byte
    input                   more_planes,     // 32h, D1h or 11h in place of the confirm, and then tDBSY.
    input      [  WAYS-1:0] way,             // A bit for each CE# to lower.
    input      [      23:0] row,
    input      [      15:0] first_column,
    input                   leave,           // Ends a burst after the next byte, or pair of bytes.
    output reg              ending,          // For one tick, once the phase has had its effect.

    output reg [15:0] column,      // Of the byte on `write_data`; a byte read is that of the column before.
    input      [ 7:0] write_data,
    output reg        read_valid,
    output reg [ 7:0] read_data,

    output reg [WAYS-1:0] ce_n = {WAYS{1'b1}},
    output reg            cle = 0,
    output reg            ale = 0,
    output reg            we_n = 1,
    output reg            re_n = 1,
    output reg [     7:0] dq_out,
    output reg            dq_enable = 0,
    input      [     7:0] dq_in,
    output reg            dqs_out = 0,
    output reg            dqs_enable = 0
);
  // In ticks. After a confirm, R/B# falls within tWB and takes two more ticks to be synchronised.
  localparam [5:0] T_WHR = 8, T_RHW = 10, T_WB = 10 + 2, T_ADL = 20, T_CCS = 20, T_DBSY = 50;
  localparam [5:0] T_WH = DDR ? 2 : 1, T_PREAMBLE = 2, T_RPST = 4, T_RPSTH = 2;

  localparam [3:0] IDLE = 0, OPEN = 1, ADDRESS = 2, SELECT = 3, WRITE = 4, READ = 5, CONFIRM = 6, END = 7;
  localparam [3:0] WRITE_PREAMBLE = 8, WRITE_EDGE = 9, READ_PREAMBLE = 10, READ_EDGE = 11, POSTAMBLE = 12;
  localparam [3:0] DATA_IN = DDR ? WRITE_PREAMBLE : WRITE, DATA_OUT = DDR ? READ_PREAMBLE : READ;
  reg [3:0] state, after_address;
  reg [5:0] pause;  // Ticks until the state may act.
  reg [7:0] opcode, confirm;
  reg [39:0] address;
  reg [2:0] address_cycles;
  reg status, between_planes, we_stays_low = 0, strobe = 0;
  reg [15:0] next_column;  // That RE# is to ask for.

  // Under SDR a byte is valid only after RE# has risen (EDO). Under DDR it follows its edge by tDQSRE, and this PHY
  // counts on that delay where one for silicon would capture it by DQS.
  reg [2:0] asked = 0;
  wire sample = asked[DDR ? 2 : 1];
  always @(negedge clk) dqs_out <= strobe;  // In the middle of its byte.

  assign idle = state == IDLE && pause == 0 && !ending;
  wire starts = start_reset || start_await || start_read || start_erase || start_data_in || start_data_out || start_status;
  wire row_only = start_erase || start_status;
  wire column_only = DDR && start_data_out && first_column != 0;

  // WE# falls now. The next state acts `gap` ticks after it has risen.
  task latch(input is_command, input is_address, input [7:0] value, input [3:0] next, input [5:0] gap);
    {cle, ale, dq_out, dq_enable, we_n, we_stays_low} <= {is_command, is_address, value, 2'b10, DDR};
    {state, pause} <= {next, gap + 6'(DDR)};
  endtask

  always @(posedge clk) begin
    {we_n, we_stays_low, ending, asked} <= {!we_stays_low, 2'b00, asked << 1};
    if (!DDR) re_n <= 1;
    if (we_n) {cle, ale, dq_enable} <= 0;
    read_valid <= sample && !status;
    if (sample) {read_data, column} <= {dq_in, column + 16'd1};

    if (reset) begin
      {state, pause} <= {IDLE, 6'd0};
    end else if (pause != 0) begin
      pause <= pause - 1;
    end else begin
      case (state)
        IDLE:
        if (idle && starts) begin
          {state, ce_n, column, status} <= {start_reset ? CONFIRM : OPEN, ~way, first_column, start_status || start_await};
          {next_column, between_planes} <= {first_column, more_planes};
          opcode <= start_read ? 8'h00 : start_erase ? 8'h60 : start_await ? 8'h70 : start_status ? 8'h78 :
                    column_only ? 8'h05 : start_data_out ? 8'h06 : first_column == 0 ? 8'h80 : 8'h85;
          if (more_planes) confirm <= start_read ? 8'h32 : start_erase ? 8'hd1 : 8'h11;
          else confirm <= start_reset ? 8'hff : start_read ? 8'h30 : start_erase ? 8'hd0 : 8'h10;
          after_address <= start_status ? DATA_OUT : start_data_out ? SELECT : start_data_in ? DATA_IN : CONFIRM;
          {address, address_cycles} <= row_only ? {16'd0, row, 3'd3} : {row, first_column, column_only ? 3'd2 : 3'd5};
        end
        OPEN:
        if (opcode == 8'h70) latch(1, 0, opcode, DATA_OUT, T_WHR);
        else latch(1, 0, opcode, ADDRESS, T_WH);
        ADDRESS: begin
          {address, address_cycles} <= {address >> 8, address_cycles - 3'd1};
          dqs_enable <= 0;
          if (address_cycles > 1) latch(0, 1, address[7:0], ADDRESS, T_WH);
          else
            latch(0, 1, address[7:0], after_address,
                  status ? T_WHR : after_address != DATA_IN ? T_WH : opcode == 8'h80 ? T_ADL : T_CCS);
        end
        SELECT: latch(1, 0, 8'he0, DATA_OUT, T_CCS);
        WRITE: begin
          latch(0, 0, write_data, column == PAGE_BYTES - 1 ? CONFIRM : leave ? END : WRITE, 1);
          column <= column + 1;
        end
        READ: begin
          {re_n, asked[0], pause, next_column} <= {2'b01, 6'd1, next_column + 16'd1};
          if (status || next_column == PAGE_BYTES - 1 || leave) state <= END;
        end

        // DQS stays low after a burst in, until the next phase has exited it.
        WRITE_PREAMBLE: {dqs_enable, state, pause} <= {1'b1, WRITE_EDGE, T_PREAMBLE - 6'd1};
        WRITE_EDGE: begin
          {dq_out, dq_enable, strobe, column} <= {write_data, 1'b1, !strobe, column + 16'd1};
          if (column == PAGE_BYTES - 1) {state, pause} <= {CONFIRM, 6'd1};
          else if (strobe && leave) state <= END;
        end
        READ_PREAMBLE: {re_n, state, pause} <= {1'b0, READ_EDGE, T_PREAMBLE - 6'd1};
        READ_EDGE: begin
          {re_n, asked[0], next_column} <= {!re_n, 1'b1, next_column + 16'd1};
          if (re_n && (status || next_column == PAGE_BYTES - 1 || leave)) {state, pause} <= {END, T_RPST - 6'd1};
        end
        // As in the model, tRHW runs from the end of the last byte to the next cycle, which begins with WE# high.
        POSTAMBLE: {re_n, state, pause} <= {1'b1, IDLE, 6'd1 + T_RHW + T_WH - T_RPST - T_RPSTH - 6'd2};

        CONFIRM: latch(1, 0, confirm, END, between_planes ? T_WB - 6'd2 + T_DBSY : T_WB);
        // It takes two ticks to start the next phase, which count towards tRHW.
        END: begin
          {ending, state, pause} <= {1'b1, IDLE, sample ? T_RHW - 6'd3 : 6'd0};
          if (DDR && !re_n) {ce_n, state, pause} <= {{WAYS{1'b1}}, POSTAMBLE, T_RPSTH - 6'd1};
        end
        default: state <= IDLE;
      endcase
    end
  end
endmodule
