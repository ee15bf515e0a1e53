"""Spack's recipe. docs/installing.md says how to use it."""
from spack.package import CMakePackage, conflicts, depends_on, license, version


class Effarchive(CMakePackage):
    """Reads the accounting of Slurm, PBS, LSF and Grid Engine, and shows who leaves allocated hours idle."""

    # The checkout that this file is in, for `spack dev-build`.
    has_code = False

    license("MIT")
    version("main")

    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("boost@1.74: +iostreams +program_options +regex")
    depends_on("date +tz tzdb=system")
    for library in ("bzip2", "fmt@9:", "highway@1:", "isa-l", "libsodium", "libxlsxwriter", "pugixml", "robin-map",
                    "simdjson@3:", "sqlite", "tbb", "tomlplusplus@3:", "utf8proc", "xxhash", "xz", "zlib-api", "zstd"):
        depends_on(library)

    conflicts("%gcc@:11", msg="effarchive needs C++20")

    def cmake_args(self) -> list[str]:
        return [self.define("CMAKE_UNITY_BUILD", True), self.define("Boost_USE_STATIC_LIBS", False)]
