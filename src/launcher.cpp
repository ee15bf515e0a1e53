// The tarball's bin/effarchive. It is linked statically, and starts the real program through the loader and the
// libraries in ../lib/effarchive, so that nothing depends on the age of the host's C library.
#include <sys/auxv.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <vector>

namespace {

// The kernel's note of the path that it ran, which unlike /proc/self/exe is there in a chroot too.
std::filesystem::path OwnPath() {
  return std::filesystem::canonical(
      reinterpret_cast<const char*>(getauxval(AT_EXECFN)));  // NOLINT(performance-no-int-to-ptr)
}

[[noreturn]] void Launch(int argc, char** argv) {
  const std::filesystem::path libraries = OwnPath().parent_path().parent_path() / "lib/effarchive";
  const std::filesystem::path loader = libraries / "ld.so";
  const std::filesystem::path program = libraries / "effarchive";

  std::vector<const char*> command{loader.c_str(), "--inhibit-cache", "--library-path", libraries.c_str(),
                                   program.c_str()};
  command.insert(command.end(), argv + 1, argv + argc);
  command.push_back(nullptr);
  execv(loader.c_str(), const_cast<char* const*>(command.data()));
  throw std::system_error(errno, std::generic_category(), "cannot start " + loader.string());
}

}  // namespace

int main(int argc, char** argv) {
  try {
    Launch(argc, argv);
  } catch (const std::exception& failure) {
    std::fprintf(stderr,
                 "effarchive: %s\nKeep bin/ and lib/ together, and link to bin/effarchive rather than copy it.\n",
                 failure.what());
    return 2;
  }
}
