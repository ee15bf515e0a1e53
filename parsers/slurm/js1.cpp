#include "parsers/slurm/js1.h"

#include <simdjson.h>
#define ZLIB_CONST
#include <zlib.h>

#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <boost/endian/conversion.hpp>
#include <cmath>
#include <optional>

#include "base/strings.h"
#include "model/node_usage.h"
#include "model/notes.h"
#include "parsers/slurm/usage_names.h"

namespace effarchive {
namespace {

using JsonResult = simdjson::simdjson_result<simdjson::dom::element>;

// For a job that was too short to be sampled, or of which Prometheus had no data.
bool SaysThereIsNoJs1(std::string_view comment) {
  return Contains(comment, "JS1:Short") || Contains(comment, "JS1:None");
}

bool IsBase64Digit(char c) { return IsLetter(c) || IsDigit(c) || c == '+' || c == '/'; }

std::vector<Bytef> DecodeBase64(std::string_view digits) {
  namespace iterators = boost::archive::iterators;
  using Decoder = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
  std::vector<Bytef> bytes(digits.size() * 6 / 8);
  std::copy_n(Decoder(digits.data()), bytes.size(), bytes.begin());
  return bytes;
}

// A gzip member ends with its unpacked size, so the output is bounded before any of it is made.
std::optional<simdjson::padded_string> UnpackJs1(const std::vector<Bytef>& packed) {
  constexpr std::size_t kSizeBytes = 4;
  if (packed.size() < kSizeBytes) return std::nullopt;
  const std::uint32_t size = boost::endian::load_little_u32(&packed[packed.size() - kSizeBytes]);
  if (size > kMaxJs1Size) return std::nullopt;

  simdjson::padded_string json(size);
  z_stream stream{.next_in = packed.data(),
                  .avail_in = static_cast<uInt>(packed.size()),
                  .next_out = reinterpret_cast<Bytef*>(json.data()),
                  .avail_out = size};
  constexpr int kGzipWindow = 16 + MAX_WBITS;
  const bool is_whole = inflateInit2(&stream, kGzipWindow) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  if (!is_whole || stream.avail_out != 0) return std::nullopt;
  return json;
}

// The figures come from Prometheus, so even a count may be written as a fraction.
Number Js1Figure(const JsonResult& value, std::int64_t scale = 1) {
  double real = 0;
  if (value.get(real) != simdjson::SUCCESS) return {};
  real *= static_cast<double>(scale);
  return real >= 0 && real < 1e18 ? Number(std::llround(real)) : Number();
}

// Each figure is a map from a GPU's number, and any map may leave out any GPU.
void ReadJs1Gpus(const JsonResult& figures, Number GpuUsage::*member, std::int64_t scale, std::vector<GpuUsage>& gpus) {
  simdjson::dom::object by_index;
  if (figures.get(by_index) != simdjson::SUCCESS) return;
  for (auto [index, figure] : by_index) {
    if (!IsUsageName(index)) continue;
    GpuUsage* gpu = FindOrAddGpu(gpus, index);
    if (gpu != nullptr) gpu->*member = Js1Figure(JsonResult(std::move(figure)), scale);
  }
}

NodeUsage ReadJs1Node(std::string_view host, simdjson::dom::element figures) {
  NodeUsage node{.host = std::string(host),
                 .cpus = Js1Figure(figures["cpus"]),
                 .cpu_ms = Js1Figure(figures["total_time"], kMilli),
                 .mem_peak_bytes = Js1Figure(figures["used_memory"]),
                 .mem_alloc_bytes = Js1Figure(figures["total_memory"]).IfPositive()};
  ReadJs1Gpus(figures["gpu_total_memory"], &GpuUsage::mem_total_bytes, 1, node.gpus);
  ReadJs1Gpus(figures["gpu_used_memory"], &GpuUsage::mem_peak_bytes, 1, node.gpus);
  ReadJs1Gpus(figures["gpu_utilization"], &GpuUsage::eff_milli, kMilli, node.gpus);
  return node;
}

}  // namespace

bool ReadJs1(std::string_view admin_comment, TextPool& texts, Record& record) {
  constexpr std::string_view kTag = "JS1:";
  const std::size_t start = admin_comment.find("JS1:H4sI");  // Every gzip stream starts so in base64.
  if (start == std::string_view::npos) return !Contains(admin_comment, kTag) || SaysThereIsNoJs1(admin_comment);
  const std::string_view blob = admin_comment.substr(start);
  std::string_view digits = blob.substr(kTag.size());
  digits = {digits.begin(), std::ranges::find_if_not(digits, IsBase64Digit)};

  const auto json = UnpackJs1(DecodeBase64(digits));
  thread_local simdjson::dom::parser parser;
  simdjson::dom::object hosts;
  if (!json || parser.parse(*json)["nodes"].get(hosts) != simdjson::SUCCESS) return false;

  std::vector<NodeUsage> nodes;
  for (const auto [host, figures] : hosts) {
    if (!IsUsageName(host)) return false;
    nodes.push_back(ReadJs1Node(host, figures));
  }
  record.node_usage = EncodeNodeUsage(nodes, texts);
  const std::size_t end = blob.find_first_not_of('=', kTag.size() + digits.size());
  record.notes = WithNote(record.notes, note::kJs1, blob.substr(0, end), texts);
  return true;
}

}  // namespace effarchive
