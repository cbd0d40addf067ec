#pragma once

#include "json/raw.hpp"

#include <functional>

namespace openapi {

/// A Path Item Object, read in place, with the members of the item that its $ref names.
class PathItem {
public:
  /// Gives the text that a $ref leads to; empty if there is none.
  using Lookup = std::function<std::string_view(const std::string& reference)>;

  struct Method {
    /// As it is sent: "GET".
    std::string name;
    std::string_view operation;
  };

  PathItem(std::string_view text, const Lookup& lookup);

  std::string_view operator[](std::string_view key) const;
  const std::vector<Method>& methods() const { return m_methods; }
  /// The $ref that led nowhere, if one did.
  const std::string& unresolved() const { return m_unresolved; }

private:
  void add_method(std::string name, std::string_view operation, const Lookup& lookup);

  std::vector<json::Fields> m_layers;
  std::vector<Method> m_methods;
  std::string m_unresolved;
};

/// The description of an operation's tool: its summary, its description, its method and path.
std::string describe_operation(const json::Fields& operation, std::string_view method,
                               std::string_view path);

} // namespace openapi
