#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "archive/codec/row_encoder.h"
#include "model/job.h"

namespace effarchive {

// One for each of JobSchemas. They are empty if there are no jobs.
using JobBlocks = std::array<std::string, kJobBlocks>;

// Large, and meant to be used for one segment after another.
class JobBlocksEncoder {
 public:
  JobBlocksEncoder();

  void Start();
  // Their texts must last until Finish.
  void Add(std::span<const Job> jobs);
  JobBlocks Finish();

 private:
  void EncodeWaiting();

  TileColumns rows_;
  std::vector<RowEncoder> encoders_;
  std::vector<Job> waiting_;
  WordSet words_ = 0;  // Those of a job that any block stores.
};

// Whether a block has any of the fields, or of those from which they are predicted.
bool IsJobBlockNeeded(std::size_t block, FieldSet fields);

// Gives `visit` the `count` jobs a tile at a time. Blocks that are not needed may be empty. Throws a NewerError.
void DecodeJobBlocks(const JobBlocks& blocks, std::size_t count, FieldSet fields, TextPool& texts,
                     const std::function<void(std::span<Job>)>& visit);

}  // namespace effarchive
