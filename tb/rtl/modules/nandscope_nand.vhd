-- A NAND target for GHDL, in VHDL-2008. Analyse it with the arguments of `nandscope rtl ghdl`, and run with
-- `nandscope rtl folder` on LD_LIBRARY_PATH. See docs/rtl.md.
library ieee;
use ieee.std_logic_1164.all;

package nandscope is
  type nand_part is record
    number : natural;  -- The library's.
    calls  : natural;  -- The part takes a step when this changes.
  end record;

  -- What a transaction does not have is -1. `count` goes up with each.
  type nand_transaction is record
    count, opcode, die, row, column, bytes, status : integer;
  end record;

  type nand_bytes is array (natural range <>) of std_logic_vector(7 downto 0);

  -- The first value of a part's signal. `config` holds presets, files and KEY=VALUE words.
  impure function nand_open(name, config : string) return nand_part;

  impure function violations(flash : nand_part) return natural;
  impure function page_bytes(flash : nand_part) return integer;
  impure function read_byte(flash : nand_part; row, column : integer) return std_logic_vector;
  impure function read_page(flash : nand_part; row : integer) return nand_bytes;
  procedure write_byte(flash : nand_part; row, column : integer; value : std_logic_vector(7 downto 0));
  procedure write_page(flash : nand_part; row : integer; bytes : nand_bytes);
  procedure flip_bit(flash : nand_part; row, column, index : integer);
  procedure fail_next_program(flash : nand_part; row : integer);
  procedure fail_next_erase(flash : nand_part; row : integer);
  procedure mark_bad(flash : nand_part; row : integer);
  procedure power_off(signal flash : inout nand_part);
  procedure power_on(signal flash : inout nand_part);

  -- The rest is for the entity. The calls are in the order of the library's table.
  type nand_call is (
    call_violations, call_page_bytes, call_read_byte, call_write_byte, call_flip_bit, call_fail_next_program,
    call_fail_next_erase, call_mark_bad, call_power_off, call_power_on, call_next_transaction, call_opcode,
    call_die, call_row, call_column, call_bytes, call_status);
  subtype c_string is string(1 to 4096);

  impure function nand_ask(flash : nand_part; what : nand_call; a, b, c : integer := 0) return integer;
  impure function c_open(name, config : c_string) return integer;
  impure function c_call(part, what, a, b, c : integer) return integer;
  impure function c_step(part : integer; at : time; levels, unknown : integer) return integer;
  impure function c_delay(part : integer) return time;
  attribute foreign of c_open : function is "VHPIDIRECT libnandscope_rtl.so nandscope_vhdl_open";
  attribute foreign of c_call : function is "VHPIDIRECT libnandscope_rtl.so nandscope_hdl_call";
  attribute foreign of c_step : function is "VHPIDIRECT libnandscope_rtl.so nandscope_vhdl_step";
  attribute foreign of c_delay : function is "VHPIDIRECT libnandscope_rtl.so nandscope_vhdl_delay";
end package;

library ieee;
use ieee.numeric_std.all;

package body nandscope is
  -- GHDL calls the library in place of these four.
  impure function c_open(name, config : c_string) return integer is
  begin
    report "this simulator has no VHPIDIRECT" severity failure;
    return 0;
  end;
  impure function c_call(part, what, a, b, c : integer) return integer is begin return -1; end;
  impure function c_step(part : integer; at : time; levels, unknown : integer) return integer is begin return 0; end;
  impure function c_delay(part : integer) return time is begin return -1 fs; end;

  function terminated(text : string) return c_string is
    variable all_of_it : c_string := (others => nul);
  begin
    assert text'length < c_string'length report "put a CONFIG of this length into a file" severity failure;
    all_of_it(1 to text'length) := text;
    return all_of_it;
  end;

  impure function nand_open(name, config : string) return nand_part is
  begin
    return (c_open(terminated(name), terminated(config)), 0);
  end;

  impure function nand_ask(flash : nand_part; what : nand_call; a, b, c : integer := 0) return integer is
    variable result : integer;
  begin
    assert flash.number > 0 report "give the part's signal the first value nand_open(...)" severity failure;
    result := c_call(flash.number, nand_call'pos(what), a, b, c);
    -- The library prints the cause as the simulation ends.
    assert result >= 0 or what > call_next_transaction report "stopped by the part" severity failure;
    return result;
  end;

  procedure tell(flash : nand_part; what : nand_call; a, b, c : integer := 0) is
    constant ignored : integer := nand_ask(flash, what, a, b, c);
  begin
  end;

  impure function violations(flash : nand_part) return natural is
  begin
    return nand_ask(flash, call_violations);
  end;

  impure function page_bytes(flash : nand_part) return integer is
  begin
    return nand_ask(flash, call_page_bytes);
  end;

  impure function read_byte(flash : nand_part; row, column : integer) return std_logic_vector is
  begin
    return std_logic_vector(to_unsigned(nand_ask(flash, call_read_byte, row, column), 8));
  end;

  impure function read_page(flash : nand_part; row : integer) return nand_bytes is
    variable bytes : nand_bytes(0 to page_bytes(flash) - 1);
  begin
    for column in bytes'range loop
      bytes(column) := read_byte(flash, row, column);
    end loop;
    return bytes;
  end;

  procedure write_byte(flash : nand_part; row, column : integer; value : std_logic_vector(7 downto 0)) is
  begin
    tell(flash, call_write_byte, row, column, to_integer(unsigned(value)));
  end;

  procedure write_page(flash : nand_part; row : integer; bytes : nand_bytes) is
    alias from_zero : nand_bytes(0 to bytes'length - 1) is bytes;
  begin
    for column in from_zero'range loop
      write_byte(flash, row, column, from_zero(column));
    end loop;
  end;

  procedure flip_bit(flash : nand_part; row, column, index : integer) is
  begin
    tell(flash, call_flip_bit, row, column, index);
  end;

  procedure fail_next_program(flash : nand_part; row : integer) is
  begin
    tell(flash, call_fail_next_program, row);
  end;

  procedure fail_next_erase(flash : nand_part; row : integer) is
  begin
    tell(flash, call_fail_next_erase, row);
  end;

  procedure mark_bad(flash : nand_part; row : integer) is
  begin
    tell(flash, call_mark_bad, row);
  end;

  procedure power_off(signal flash : inout nand_part) is
  begin
    tell(flash, call_power_off);
    flash.calls <= flash.calls + 1;
  end;

  procedure power_on(signal flash : inout nand_part) is
  begin
    tell(flash, call_power_on);
    flash.calls <= flash.calls + 1;
  end;
end package body;

library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;
use work.nandscope.all;

entity nandscope_nand is
  port (
    flash                      : in    nand_part;
    ce_n, cle, ale, we_n, re_n : in    std_logic;
    wp_n                       : in    std_logic                    := '1';
    rb_n                       : out   std_logic                    := 'H';  -- Open drain: read it with to_x01.
    dq                         : inout std_logic_vector(7 downto 0) := (others => 'Z');
    dqs                        : inout std_logic                    := 'Z';
    seen                       : out   nand_transaction             := (0, others => -1));
end entity;

architecture foreign_model of nandscope_nand is
  signal news : natural := 0;
begin
  -- The bits of `levels`, `unknown` and `result` are those of nandscope_nand.h.
  process
    variable pins            : std_logic_vector(14 downto 0);
    variable levels, unknown : natural;
    variable result          : unsigned(27 downto 0);
  begin
    -- Pins that change in one instant count together, so wait for a delta cycle in which none does.
    loop
      pins := ce_n & cle & ale & we_n & re_n & wp_n & dqs & dq;
      wait for 0 fs;
      exit when pins = ce_n & cle & ale & we_n & re_n & wp_n & dqs & dq;
    end loop;
    levels  := 0;
    unknown := 0;
    for pin in pins'range loop
      levels  := 2 * levels + boolean'pos(to_x01z(pins(pin)) = '1' or to_x01z(pins(pin)) = 'X');
      unknown := 2 * unknown + boolean'pos(is_x(pins(pin)));
    end loop;
    assert flash.number > 0 report "give the part's signal the first value nand_open(...)" severity failure;
    result := to_unsigned(c_step(flash.number, now, levels, unknown), result'length);
    assert result(14) = '0' report "stopped by the part" severity failure;

    for pin in dq'range loop
      dq(pin) <= 'Z' when result(9) = '0' else 'X' when result(16 + pin) = '1' else result(pin);
    end loop;
    dqs  <= result(8) when result(11) = '1' else 'Z';
    rb_n <= '0' when result(12) = '1' else 'H';
    if result(15) = '1' then
      news <= news + 1;
    end if;

    if c_delay(flash.number) < 0 fs then
      wait on flash, ce_n, cle, ale, we_n, re_n, wp_n, dqs, dq;
    else
      wait on flash, ce_n, cle, ale, we_n, re_n, wp_n, dqs, dq for c_delay(flash.number);
    end if;
  end process;

  -- One transaction in each delta cycle, so that `wait on seen` sees them all.
  process
    variable count : natural := 0;
  begin
    wait on news;
    while nand_ask(flash, call_next_transaction) = 1 loop
      count := count + 1;
      seen  <= (count, nand_ask(flash, call_opcode), nand_ask(flash, call_die), nand_ask(flash, call_row),
                nand_ask(flash, call_column), nand_ask(flash, call_bytes), nand_ask(flash, call_status));
      wait for 0 fs;
    end loop;
  end process;
end architecture;
