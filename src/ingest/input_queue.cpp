#include "ingest/input_queue.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "model/quantity.h"
#include "parsers/registry.h"

namespace effarchive {
namespace {

std::string DescribeOptions(const IngestOptions& options, const Archive& archive) {
  const ParseOptions& parse = options.parse;
  std::string described;
  const auto add = [&](std::string_view flag, std::string_view value) {
    if (!value.empty()) described += fmt::format("{}--{} {}", described.empty() ? "" : " ", flag, value);
  };
  add("cluster", options.cluster);
  add("timezone", parse.zone.name() == archive.manifest().zone ? "" : parse.zone.name());
  add("fields", parse.fields);
  std::string layout;
  for (const auto& [name, sacct_name] : parse.renamed_columns) layout += fmt::format("{}={}\n", name, sacct_name);
  for (const summary::SiteLine& line : parse.summary_lines) layout += line.pattern() + "\n";
  add("config", layout.empty() ? "" : fmt::format("(layout {:08x})", Hash(layout) >> 32));
  add("read-all", parse.reads_all ? "yes" : "");
  add("date-order", parse.date_order == DateOrder::kUnknown    ? ""
                    : parse.date_order == DateOrder::kDayFirst ? "dmy"
                                                               : "mdy");
  add("host", parse.host);
  add("metric", parse.metric);
  return described;
}

std::string DisplayName(const Input& input) { return input.path == "-" ? "standard input" : input.path; }

void Concern(InputsConcerned& concerned, const Input& input) {
  if (concerned.count++ == 0) concerned.first_path = DisplayName(input);
}

}  // namespace

InputQueue::InputQueue(std::vector<Input> inputs, const Archive& archive, const IngestOptions& options)
    : options_(options), hidden_paths_(archive) {
  const LedgerEntry common{.options = DescribeOptions(options, archive), .ingested_at = std::time(nullptr)};
  if (!std::ranges::all_of(inputs, &Input::is_named)) {
    for (const LedgerEntry& entry : ReadLedger(archive)) {
      // --strict is to see a file's bad lines again.
      if (entry.rejected_lines > 0 && options.is_strict) continue;
      // Releases that gave a log these names read less of it.
      if (entry.format == "job log" || entry.format == "job summaries") continue;
      read_before_.emplace(entry.path, entry.options, entry.size, entry.changed_ns);
    }
  }
  for (Input& input : inputs) {
    Reading& reading = readings_.emplace_back();
    reading.input = std::move(input);
    reading.entry = common;
    reading.entry.id = archive.manifest().last_input + std::ssize(readings_);
  }
  progress_.inputs = std::ssize(readings_);
}

std::optional<Harvest> InputQueue::TakePiece(RecordBatch& batch) {
  while (true) {
    auto [reading, turn] = TakeTurn();
    if (!reading) return std::nullopt;
    try {
      if (std::optional<Harvest> harvest = TakePieceOf(*reading, std::move(turn), batch)) return harvest;
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", DisplayName(reading->input), error.what()), error.hint());
    }
  }
}

std::pair<InputQueue::Reading*, std::unique_lock<std::mutex>> InputQueue::TakeTurn() {
  std::unique_lock lock(mutex_);
  for (Reading* reading : open_) {
    if (std::unique_lock turn(reading->turn, std::try_to_lock); turn) return {reading, std::move(turn)};
  }
  if (next_ < readings_.size()) {
    Reading* reading = open_.emplace_back(&readings_[next_++]);
    return {reading, std::unique_lock(reading->turn)};
  }
  if (open_.empty()) return {};
  Reading* busy = open_.front();
  std::rotate(open_.begin(), open_.begin() + 1, open_.end());
  lock.unlock();
  return {busy, std::unique_lock(busy->turn)};
}

std::optional<Harvest> InputQueue::TakePieceOf(Reading& reading, std::unique_lock<std::mutex> turn,
                                               RecordBatch& batch) {
  thread_local TextBuffer buffer;
  if (reading.is_done) return std::nullopt;
  reading.is_done = true;  // It stays so if reading fails, so that no other thread carries on.
  const std::int64_t position = reading.reader ? reading.reader->file().position() : 0;
  std::shared_ptr<InputReader> reader;
  InputReader::Cut cut;
  try {
    if (reading.reader || Open(reading, buffer)) {
      reader = reading.reader;
      cut = reader->Next(buffer);
      reading.is_done = reader->is_done();
    }
  } catch (const NothingFound& error) {
    Close(reading);
    if (reading.input.is_named) throw;
    reading.skipped_because = error.what();
    return std::nullopt;
  } catch (...) {
    Close(reading);
    throw;
  }
  if (reader) {
    const std::lock_guard lock(mutex_);
    progress_.bytes_done += reader->file().position() - position;
    if (position == 0) progress_.bytes += reader->file().size();
  }
  if (reading.is_done) {
    if (reader) reading.entry.fingerprint = reader->Fingerprint();
    if (reader) reading.entry.format = reader->formats();
    Close(reading);
  }
  const bool is_only_piece = position == 0 && reading.is_done;
  turn.unlock();
  if (!reader) return std::nullopt;

  try {
    Harvest harvest = ParsePiece(cut, reading.entry.id, options_.cluster, batch);
    Account(reading, harvest);
    return harvest;
  } catch (const Error& error) {
    // A file in a folder can still be skipped if nothing of it has gone on to the archive.
    if (reading.input.is_named || !is_only_piece) throw;
    reading.skipped_because = error.what();
    return std::nullopt;
  }
}

// False if the input is passed over.
bool InputQueue::Open(Reading& reading, TextBuffer& buffer) {
  LedgerEntry& entry = reading.entry;
  const std::string& path = reading.input.path;
  entry.path = path == "-" ? path : (folder_ / path).lexically_normal().string();
  try {
    reading.reader = std::make_shared<InputReader>(path, options_.chunk_size);
    entry.size = reading.reader->file().size();
    entry.changed_ns = reading.reader->file().changed_ns();
    reading.is_unchanged =
        !reading.input.is_named && !read_before_.empty() &&
        (read_before_.contains({entry.path, entry.options, entry.size, entry.changed_ns}) ||
         std::ranges::any_of(hidden_paths_.Of(entry.path, entry.options), [&](const std::string& hidden) {
           return read_before_.contains({hidden, "", entry.size, entry.changed_ns});
         }));
    if (reading.is_unchanged) return false;
    reading.reader->Start(options_.parse, buffer);
  } catch (const Error& error) {
    if (reading.input.is_named) throw;
    reading.skipped_because = error.what();
    return false;
  }
  return true;
}

void InputQueue::Close(Reading& reading) {
  reading.reader.reset();
  const std::lock_guard lock(mutex_);
  std::erase(open_, &reading);
  ++progress_.inputs_done;
}

void InputQueue::Account(Reading& reading, Harvest& harvest) {
  const std::lock_guard lock(mutex_);
  LedgerEntry& entry = reading.entry;
  entry.records += harvest.records + std::ssize(harvest.series) + std::ssize(harvest.nodes);
  std::ranges::move(harvest.nodes, std::back_inserter(reading.nodes));
  entry.rejected_lines += harvest.rejected_lines;
  reading.bad_records += harvest.bad_records;
  reading.steps += harvest.steps;
  reading.series += std::ssize(harvest.series);
  reading.warnings.merge(harvest.warnings);
  if (harvest.rejections.empty()) return;
  std::ranges::move(harvest.rejections, std::back_inserter(entry.rejections));
  std::ranges::sort(entry.rejections);
  entry.rejections.resize(std::min(entry.rejections.size(), LedgerEntry::kMostRejectionsKept));
}

IngestProgress InputQueue::Progress() const {
  const std::lock_guard lock(mutex_);
  return progress_;
}

void InputQueue::CheckRejections(const Reading& reading) const {
  const LedgerEntry& entry = reading.entry;
  const bool is_mostly_bad = reading.input.is_named && (reading.bad_records > entry.records || entry.records == 0);
  if (entry.rejected_lines == 0 || !(is_mostly_bad || options_.is_strict)) return;
  const RejectedLine& first = entry.rejections.front();
  const std::string place = DisplayName(reading.input) + (first.line > 0 ? fmt::format(":{}", first.line) : "");
  if (is_mostly_bad && reading.bad_records == 0) throw Error(fmt::format("{}: {}", place, first.cause));
  if (is_mostly_bad) {
    throw Error(fmt::format("{}: {}; {} of {} cannot be read", place, first.cause, FormatCount(entry.rejected_lines),
                            Plural(entry.rejected_lines + entry.records, "row")),
                entry.format == "sacct" ? ExportHint() : "");
  }
  throw Error(fmt::format("{}: {}", place, first.cause),
              fmt::format("without --strict, {} would be set aside", Plural(entry.rejected_lines, "line")));
}

IngestSummary InputQueue::Summarise() {
  IngestSummary summary;
  for (Reading& reading : readings_) {
    CheckRejections(reading);
    for (const std::string& warning : reading.warnings) Concern(summary.warnings[warning], reading.input);
    summary.steps += reading.steps;
    summary.series += reading.series;
    if (reading.is_unchanged) {
      ++summary.unchanged_inputs;
    } else if (!reading.skipped_because.empty()) {
      Concern(summary.skipped[reading.skipped_because], reading.input);
    } else {
      if (!reading.nodes.empty()) {
        summary.node_listings.push_back({reading.entry.id, options_.cluster, std::move(reading.nodes)});
      }
      summary.read.push_back(std::move(reading.entry));
    }
  }
  return summary;
}

}  // namespace effarchive
