#pragma once

#include <optional>
#include <string>
#include <vector>

namespace kmiso {

/// The one declaration of a configuration key. It serves validation, `kmiso check` and the docs.
///
///     Key::real("time.tend", "End time").above(0).required()
class Key {
 public:
  using Words = std::vector<std::string>;

  static Key boolean(const std::string& name, const std::string& help);
  static Key integer(const std::string& name, const std::string& help);
  static Key real(const std::string& name, const std::string& help);
  static Key text(const std::string& name, const std::string& help);
  static Key choice(const std::string& name, const Words& choices, const std::string& help);

  Key& at_least(double bound);
  Key& above(double bound);
  Key& at_most(double bound);
  /// The value is a list. If `fewest` is 1, a bare value counts as a list of one.
  Key& list(int fewest, int most);
  Key& required();
  Key& by_default(const std::string& value);
  Key& by_default(const Words& items);
  /// Another name that is accepted, with a note.
  Key& formerly(const std::string& name);

  const std::string& name() const { return name_; }
  const std::string& help() const { return help_; }
  const Words& older_names() const { return older_names_; }
  const Words& default_items() const { return default_; }
  bool is_required() const { return required_; }

  /// Such as "a number > 0".
  std::string describe_values() const;
  /// Why these items are not valid, such as "must be a number > 0, not 'x'".
  std::string complaint(const Words& items, bool is_list) const;
  /// The items in their standard spelling, or nothing if they are not valid.
  std::optional<Words> normalise(const Words& items, bool is_list) const;
  /// Normalised items as YAML.
  std::string spell(const Words& items) const;

 private:
  enum class Type { boolean, integer, real, text, choice };

  Key(Type type, std::string name, std::string help);
  std::optional<std::string> normalise_item(const std::string& item) const;

  Type type_;
  std::string name_;
  std::string help_;
  Words choices_;
  Words default_;
  Words older_names_;
  std::optional<double> lower_;
  std::optional<double> upper_;
  bool lower_excluded_ = false;
  bool required_ = false;
  int fewest_items_ = 1;
  int most_items_ = 1;
};

using Schema = std::vector<Key>;

/// A finite number, whatever the locale, or nothing.
std::optional<double> parse_number(const std::string& text);

/// The candidate that takes the fewest edits to reach.
std::string nearest(const std::string& word, const std::vector<std::string>& candidates);

/// A Markdown table of the keys.
std::string document(const Schema& schema);

}  // namespace kmiso
