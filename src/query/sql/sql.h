// SQL over relations, in a connection of its own that has never seen the archive's file.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "query/sql/relations.h"

namespace effarchive {

// Runs one statement that only reads. Throws an Error for any other, and for a mistake in it.
void RunSql(const std::string& query, std::span<const Relation> relations, TableSink& sink);

// Makes an ordinary table of each relation in `file`, which is empty.
void ExportToSqlite(std::span<const Relation> relations, const std::filesystem::path& file);

}  // namespace effarchive
