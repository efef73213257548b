#include "kmiso/tables/stratification.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace kmiso {
namespace {

const std::string kind = "stratification_z";

struct Column {
  const char* name;
  decltype(&Layer::height) member;
  bool is_logarithmic;
};

constexpr std::array<Column, 7> columns = {{{"z", &Layer::height, false},
                                            {"ro", &Layer::density, true},
                                            {"en", &Layer::specific_energy, true},
                                            {"pr", &Layer::pressure, true},
                                            {"te", &Layer::temperature, true},
                                            {"se", &Layer::entropy, false},
                                            {"gx", &Layer::gravity, false}}};

}  // namespace

Stratification Stratification::read(const std::filesystem::path& path) {
  const TableFile file = TableFile::read(path, kind);
  Stratification result{file.name, std::vector<Layer>(file.axis("z").size())};
  for (const auto& [label, member, is_logarithmic] : columns) {
    const std::vector<double>& values = file.values(label, {std::ssize(result.layers)});
    for (std::size_t n = 0; n < values.size(); ++n) {
      if (!std::isfinite(values[n])) throw file.error(label, n, "finite");
      if (is_logarithmic && values[n] <= 0) throw file.error(label, n, "positive");
      if (member == &Layer::gravity && values[n] < 0) throw file.error(label, n, "a magnitude");
      result.layers[n].*member = values[n];
    }
  }
  return result;
}

void Stratification::write(const std::filesystem::path& path) const {
  TableFile file{name, kind, {}};
  for (const Column& column : columns) {
    TableFile::Array& array = file.arrays[column.name] = {{std::ssize(layers)}, {}};
    for (const Layer& layer : layers) array.values.push_back(layer.*column.member);
  }
  file.write(path);
}

Layer Stratification::at(double height) const {
  if (!(height >= layers.front().height && height <= layers.back().height)) {
    throw InputError(fmt::format(
        "{} covers the heights from {:g} to {:g}, but the grid with its ghost cells needs {:g}",
        name, layers.front().height, layers.back().height, height));
  }
  const auto above =
      std::ranges::upper_bound(layers.begin(), layers.end() - 1, height, {}, &Layer::height);
  const Layer& below = above[-1];
  const double weight = (height - below.height) / (above->height - below.height);
  Layer layer{};
  for (const auto& [label, member, is_logarithmic] : columns) {
    layer.*member = is_logarithmic
                        ? below.*member * std::pow((*above).*member / below.*member, weight)
                        : std::lerp(below.*member, (*above).*member, weight);
  }
  return layer;
}

}  // namespace kmiso
