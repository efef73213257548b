#pragma once

#include "table.hpp"

/// A source term. Its kernel is in cooling.cpp, and other files see only a host call.
class Cooling : public kmiso::Term<double> {
 public:
  explicit Cooling(Table table) : table_(std::move(table)) {}

  kmiso::RateCount changes() const override { return kmiso::RateCount::energy; }
  void evaluate(const Task& task) const override;

 private:
  Table table_;
};
