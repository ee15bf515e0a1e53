cmake_minimum_required(VERSION 3.25)
project(effarchive VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Efficiency rankings and allocation reviews for Slurm and PBS clusters")

option(EFFARCHIVE_TESTS "Build the tests" OFF)

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

# files -> parsers -> ingest -> archive -> query -> analysis -> reports
add_layer(base src/base USES fmt::fmt tsl::robin_map LIBRARIES date::date-tz PkgConfig::utf8proc PkgConfig::xxhash)
add_layer(result src/result USES base)
add_layer(model src/model USES result)
add_layer(system src/system USES base LIBRARIES Boost::iostreams PkgConfig::isal PkgConfig::sodium Threads::Threads)
add_layer(settings src/settings USES model system LIBRARIES tomlplusplus::tomlplusplus)
add_layer(parsers parsers USES model
          LIBRARIES Boost::iostreams Boost::regex simdjson::simdjson pugixml::pugixml ZLIB::ZLIB)
add_layer(archive src/archive USES model system LIBRARIES SQLite::SQLite3 PkgConfig::zstd TBB::tbb)
add_layer(ingest src/ingest USES parsers archive LIBRARIES TBB::tbb PkgConfig::xxhash)
add_layer(query src/query USES archive TBB::tbb LIBRARIES Boost::regex SQLite::SQLite3)
add_layer(analysis src/analysis USES query settings LIBRARIES Boost::regex simdjson::simdjson TBB::tbb)
add_layer(housekeeping src/housekeeping USES query LIBRARIES TBB::tbb)
add_layer(reports reports USES model system LIBRARIES Boost::iostreams PkgConfig::xlsxwriter)
embed_text(reports reports/html/page.css reports/html/page.js)
add_layer(cli src/cli USES ingest analysis housekeeping reports
          LIBRARIES Boost::program_options TBB::tbb)
inline_more(base model parsers archive ingest)
target_compile_definitions(cli PRIVATE EFFARCHIVE_VERSION="${PROJECT_VERSION}")

add_executable(effarchive src/main.cpp)
target_link_libraries(effarchive PRIVATE cli)

include(cmake/install.cmake)
add_subdirectory(bench)
if(EFFARCHIVE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
