#include <malloc.h>

#include <csignal>

#include "cli/program.h"

int main(int argc, char** argv) {
  // An ingest frees and takes blocks of megabytes all the time. Handed back to the kernel, each would be faulted in
  // again.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  mallopt(M_TOP_PAD, 4 << 20);
  // So that passing a quota is a failed write, which is reported and rolled back.
  std::signal(SIGXFSZ, SIG_IGN);
  return effarchive::RunProgram({argv + 1, argv + argc});
}
