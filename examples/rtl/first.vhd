-- The part from VHDL: a page is programmed and read over the pins in SDR mode 5, and steered with no bus cycle.
--   $ ghdl -a --std=08 $(nandscope rtl ghdl) first.vhd
--   $ LD_LIBRARY_PATH=$(nandscope rtl folder) ghdl -r --std=08 first
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;
use work.nandscope.all;

entity first is
  generic (config : string := "slc-1g sdr5 part.stop=true");
end entity;

architecture test of first is
  signal flash            : nand_part := nand_open("flash", config);
  signal ce_n, we_n, re_n : std_logic := '1';
  signal cle, ale         : std_logic := '0';
  signal rb_n             : std_logic;
  signal dq               : std_logic_vector(7 downto 0) := (others => 'Z');
  signal seen             : nand_transaction;
  signal programs         : natural := 0;
begin
  part : entity work.nandscope_nand port map (flash, ce_n, cle, ale, we_n, re_n, rb_n => rb_n, dq => dq, seen => seen);

  process
  begin
    wait on seen;
    programs <= programs + 1 when seen.opcode = 16#80#;
  end process;

  process
    variable byte : std_logic_vector(7 downto 0);

    procedure put(is_command, is_address : std_logic; value : natural) is
    begin
      cle  <= is_command;
      ale  <= is_address;
      dq   <= std_logic_vector(to_unsigned(value, 8));
      we_n <= '0', '1' after 10 ns;
      wait for 20 ns;
      cle <= '0';
      ale <= '0';
      dq  <= (others => 'Z');
    end;

    procedure get is
    begin
      re_n <= '0', '1' after 10 ns;
      wait for 20 ns;
      byte := dq;
    end;

    procedure start(opcode, row : natural) is
    begin
      wait for 100 ns;  -- tRHW
      put('1', '0', opcode);
      put('0', '1', 0);
      put('0', '1', 0);
      put('0', '1', row mod 256);
      put('0', '1', row / 256);
    end;

    procedure confirm(opcode : natural) is
    begin
      put('1', '0', opcode);
      wait until to_x01(rb_n) = '1';
      wait for 20 ns;  -- tRR
    end;

    procedure load(row : natural) is
    begin
      start(16#80#, row);
      wait for 70 ns;  -- tADL
      for column in 0 to 255 loop
        put('0', '0', column);
      end loop;
    end;

    impure function wrong_bytes(row : natural) return natural is
      constant page  : nand_bytes := read_page(flash, row);
      variable wrong : natural    := 0;
    begin
      for column in 0 to 255 loop
        wrong := wrong + boolean'pos(unsigned(page(column)) /= column);
      end loop;
      return wrong;
    end;
  begin
    ce_n <= '0' after 100 ns;
    wait for 200 ns;
    confirm(16#FF#);

    load(300);
    confirm(16#10#);
    assert wrong_bytes(300) = 0 severity failure;
    flip_bit(flash, 300, 0, 7);
    start(16#00#, 300);
    confirm(16#30#);
    for column in 0 to 255 loop
      get;
      assert unsigned(byte) = column + 128 * boolean'pos(column = 0) severity failure;
    end loop;

    load(301);
    put('1', '0', 16#10#);
    wait for 50 us;
    power_off(flash);
    wait for 1 us;
    assert wrong_bytes(301) > 0 and rb_n = 'H' severity failure;

    report integer'image(programs) & " programs, " & integer'image(violations(flash)) & " violations";
    wait;
  end process;
end architecture;
