#include "ingest/input_queue.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "archive/codec/bytes.h"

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

// A file that gives the same as an entry of the ledger has not changed since.
std::uint64_t FileAsRead(const std::string& path, const std::string& options, const LedgerEntry& entry) {
  ByteWriter out;
  out.Fields(path, options, entry.size, entry.changed_ns);
  return Hash(out.bytes());
}

}  // namespace

InputQueue::InputQueue(std::vector<Input> inputs, const Archive& archive, const IngestOptions& options,
                       InputAccounts& accounts)
    : options_(options),
      hidden_paths_(archive),
      accounts_(accounts),
      common_{.id = archive.manifest().last_input,
              .options = DescribeOptions(options, archive),
              .ingested_at = std::time(nullptr)},
      inputs_(std::move(inputs)) {
  progress_.inputs = std::ssize(inputs_);
  if (std::ranges::all_of(inputs_, &Input::is_named)) return;
  ForEachInLedger(archive, [&](const LedgerEntry& entry) {
    // --strict is to see a file's bad lines again.
    if (entry.rejected_lines > 0 && options.is_strict) return;
    // Releases that gave a log these names read less of it.
    if (entry.format == "job log" || entry.format == "job summaries") return;
    read_before_.push_back(FileAsRead(entry.path, entry.options, entry));
  });
  std::ranges::sort(read_before_);
}

std::optional<ParsedPiece> InputQueue::TakePiece(RecordBatch& batch) {
  while (true) {
    auto [state, turn] = TakeTurn();
    if (!state) return std::nullopt;
    std::optional<ParsedPiece> parsed;
    try {
      parsed = TakePieceOf(*state, std::move(turn), batch);
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", DisplayName(state->input), error.what()), error.hint());
    }
    Leave(*state);
    if (parsed) return parsed;
  }
}

std::pair<InputQueue::InputState*, std::unique_lock<std::mutex>> InputQueue::TakeTurn() {
  std::unique_lock lock(mutex_);
  for (InputState* state : open_) {
    std::unique_lock turn(state->turn, std::try_to_lock);
    if (!turn) continue;
    ++state->users;
    return {state, std::move(turn)};
  }
  if (next_ < inputs_.size()) {
    LedgerEntry entry = common_;
    entry.id += static_cast<InputId>(next_) + 1;
    InputState* state = open_.emplace_back(&states_[entry.id]);
    state->input = std::move(inputs_[next_++]);
    state->entry = std::move(entry);
    ++state->users;
    return {state, std::unique_lock(state->turn, std::try_to_lock)};  // No other thread knows of it yet.
  }
  if (open_.empty()) return {};
  InputState* busy = open_.front();
  ++busy->users;
  std::rotate(open_.begin(), open_.begin() + 1, open_.end());
  lock.unlock();
  return {busy, std::unique_lock(busy->turn)};
}

// The last thread to leave an input that is closed hands in its account.
void InputQueue::Leave(InputState& state) {
  std::unique_lock lock(mutex_);
  if (--state.users > 0 || std::ranges::count(open_, &state) > 0) return;
  const auto done = states_.extract(state.entry.id);
  lock.unlock();
  accounts_.Add(std::move(done.mapped()));
}

std::optional<ParsedPiece> InputQueue::TakePieceOf(InputState& state, std::unique_lock<std::mutex> turn,
                                                   RecordBatch& batch) {
  thread_local TextBuffer buffer;
  if (state.is_done) return std::nullopt;
  state.is_done = true;  // It stays so if reading fails, so that no other thread carries on.
  const std::int64_t position = state.reader ? state.reader->file().position() : 0;
  std::shared_ptr<InputReader> reader;
  InputReader::Cut cut;
  try {
    if (state.reader || Open(state, buffer)) {
      reader = state.reader;
      cut = reader->Next(buffer);
      state.is_done = reader->is_done();
    }
  } catch (const NothingFound& error) {
    Close(state);
    if (state.input.is_named) throw;
    state.skipped_because = error.what();
    return std::nullopt;
  } catch (...) {
    Close(state);
    throw;
  }
  if (reader) {
    const std::lock_guard lock(mutex_);
    progress_.bytes_done += reader->file().position() - position;
    if (position == 0) progress_.bytes += reader->file().size();
  }
  if (state.is_done) {
    if (reader) state.entry.fingerprint = reader->Fingerprint();
    if (reader) state.entry.format = reader->formats();
    Close(state);
  }
  const bool is_only_piece = position == 0 && state.is_done;
  turn.unlock();
  if (!reader) return std::nullopt;

  try {
    ParsedPiece parsed = ParsePiece(cut, state.entry.id, options_.cluster, batch);
    Account(state, parsed);
    return parsed;
  } catch (const Error& error) {
    // A file in a folder can still be skipped if nothing of it has gone on to the archive.
    if (state.input.is_named || !is_only_piece) throw;
    state.skipped_because = error.what();
    return std::nullopt;
  }
}

// False if the input is passed over.
bool InputQueue::Open(InputState& state, TextBuffer& buffer) {
  LedgerEntry& entry = state.entry;
  const std::string& path = state.input.path;
  entry.path = path == "-" ? path : (folder_ / path).lexically_normal().string();
  try {
    state.reader = std::make_shared<InputReader>(path, options_.chunk_size);
    entry.size = state.reader->file().size();
    entry.changed_ns = state.reader->file().changed_ns();
    const auto was_read = [&](const std::string& options, const std::string& as_path) {
      return std::ranges::binary_search(read_before_, FileAsRead(as_path, options, entry));
    };
    state.is_unchanged =
        !state.input.is_named && !read_before_.empty() &&
        (was_read(entry.options, entry.path) ||
         std::ranges::any_of(hidden_paths_.Of(entry.path, entry.options), std::bind_front(was_read, "")));
    if (state.is_unchanged) return false;
    state.reader->Start(options_.parse, buffer);
  } catch (const Error& error) {
    if (state.input.is_named) throw;
    state.skipped_because = error.what();
    return false;
  }
  return true;
}

void InputQueue::Close(InputState& state) {
  state.reader.reset();
  const std::lock_guard lock(mutex_);
  std::erase(open_, &state);
  ++progress_.inputs_done;
}

void InputQueue::Account(InputState& state, ParsedPiece& parsed) {
  const std::lock_guard lock(mutex_);
  LedgerEntry& entry = state.entry;
  entry.records += parsed.records + std::ssize(parsed.series) + std::ssize(parsed.nodes) + std::ssize(parsed.accounts);
  std::ranges::move(parsed.accounts, std::back_inserter(state.accounts));
  std::ranges::move(parsed.nodes, std::back_inserter(state.nodes));
  entry.rejected_lines += parsed.rejected_lines;
  state.bad_records += parsed.bad_records;
  state.steps += parsed.steps;
  state.series += std::ssize(parsed.series);
  state.warnings.merge(parsed.warnings);
  if (parsed.rejections.empty()) return;
  std::ranges::move(parsed.rejections, std::back_inserter(entry.rejections));
  std::ranges::sort(entry.rejections);
  entry.rejections.resize(std::min(entry.rejections.size(), LedgerEntry::kMostRejectionsKept));
}

IngestProgress InputQueue::Progress() const {
  const std::lock_guard lock(mutex_);
  return progress_;
}

}  // namespace effarchive
