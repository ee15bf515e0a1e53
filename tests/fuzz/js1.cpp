// The JSON inside a JS1 blob, which a fuzzer of sacct text cannot reach through base64 and gzip's checksum.

#include "parsers/slurm/js1.h"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <boost/iostreams/device/back_inserter.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filtering_stream.hpp>

#include "fuzz/targets.h"
#include "model/rules/derive.h"

namespace effarchive::testing {
namespace {

std::string PackJs1(std::string_view json) {
  namespace iterators = boost::archive::iterators;
  using Encoder = iterators::base64_from_binary<iterators::transform_width<std::string::const_iterator, 6, 8>>;
  std::string packed;
  {
    boost::iostreams::filtering_ostream stream;
    stream.push(boost::iostreams::gzip_compressor());
    stream.push(boost::iostreams::back_inserter(packed));
    stream << json;
  }
  return "JS1:" + std::string(Encoder(packed.cbegin()), Encoder(packed.cend()));
}

void FuzzJs1(std::string_view json) {
  TextPool texts;
  Record record{.id = {7}, .elapsed_s = kHour};
  record.cpus = 4;
  ReadJs1(PackJs1(json), texts, record);
  DeriveJobs({&record}, texts);
}

}  // namespace

void AddJs1Target(FuzzTargets& targets) {
  targets["js1"] = {FuzzJs1,
                    {R"({"nodes":{"n1":{"total_memory":8e9,"used_memory":1024,"total_time":91.5,"cpus":4,)"
                     R"("gpu_total_memory":{"0":4096},"gpu_used_memory":{"0":512},"gpu_utilization":{"0":71.2}}},)"
                     R"("total_time":3600,"gpus":1})"}};
}

}  // namespace effarchive::testing
