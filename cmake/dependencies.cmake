# Every library comes from the system; scripts/install-packages names Debian's packages.
option(Boost_USE_STATIC_LIBS "The shared Boost.Regex loads ICU, which doubles start-up time" ON)
find_package(Boost REQUIRED CONFIG COMPONENTS iostreams program_options regex)
foreach(package IN ITEMS BZip2 date fmt hwy LibLZMA pugixml simdjson SQLite3 TBB Threads tomlplusplus tsl-robin-map ZLIB)
  find_package(${package} REQUIRED)
endforeach()

find_package(PkgConfig REQUIRED)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xlsxwriter REQUIRED IMPORTED_TARGET xlsxwriter)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# The static Boost.Iostreams does not name the libraries behind its filters.
target_link_libraries(Boost::iostreams INTERFACE BZip2::BZip2 LibLZMA::LibLZMA ZLIB::ZLIB PkgConfig::zstd)
