/* For .ci/rtl: the part from plain C. */
#include <nandscope_nand.h>
#include <stdio.h>

static void print_name(const struct NandscopeTransaction* transaction, void* file) {
  fprintf(file, "%s, ", transaction->name);
}

int main(void) {
  const int idle = nandscope_wp_n | nandscope_re_n, reset = idle | nandscope_cle | 0xff;
  void* flash = nandscope_nand_open("flash", "slc-1g sdr0");
  long long next = 0;
  nandscope_nand_on_transaction(flash, print_name, stdout);
  nandscope_nand_step(flash, 0, idle | nandscope_we_n, 0, &next);
  nandscope_nand_step(flash, 100000, reset, 0, &next);
  nandscope_nand_step(flash, 200000, reset | nandscope_we_n, 0, &next);
  nandscope_nand_write_page(flash, 9, (const unsigned char*)"ab", 2);
  nandscope_nand_flip_bit(flash, 9, 1, 0);
  printf("%c, ", nandscope_nand_read_byte(flash, 9, 1));
  printf("%d\n", nandscope_nand_mark_bad(flash, 1 << 16));
  nandscope_nand_free(flash);
  return 0;
}
