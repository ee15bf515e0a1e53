#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "parsers/parser.h"

namespace effarchive {

// Hands everything on to another sink. A class derived from it overrides what it has to change on the way.
class ForwardingSink : public RecordSink {
 public:
  explicit ForwardingSink(RecordSink& next) : next_(next) {}

  TextPool& texts() override { return next_.texts(); }
  void Accept(const Record& record) override { next_.Accept(record); }
  void Accept(Series series) override { next_.Accept(std::move(series)); }
  void AcceptNode(const ListedNode& node) override { next_.AcceptNode(node); }
  void AcceptAccount(const ListedAccount& account) override { next_.AcceptAccount(account); }
  void Reject(std::string_view where, std::string cause) override { next_.Reject(where, std::move(cause)); }
  void LeaveUnread(std::string_view where, std::string cause) override { next_.LeaveUnread(where, std::move(cause)); }
  void Warn(std::string message) override { next_.Warn(std::move(message)); }

 private:
  RecordSink& next_;
};

}  // namespace effarchive
