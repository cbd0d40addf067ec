// Any bytes as a config value with variables.

#include "config/variables.hpp"
#include "support.hpp"

namespace {

void check_variables(std::string_view text) {
  size_t lookups = 0;
  const config::Lookup lookup = [&](const config::Reference& reference) {
    ++lookups;
    REQUIRE(reference.is_input || !reference.name.empty());
    return Result<std::string>(text);
  };
  const std::string expanded = config::expand(text, lookup).value();
  REQUIRE(lookups > 0 || util::contains(text, "$${") || expanded == text);
  const config::Lookup refuse = [](const config::Reference&) {
    return Result<std::string>(fail(Code::missing_env_var, ""));
  };
  REQUIRE(config::expand(text, refuse).has_value() == (lookups == 0));

  // A value is not expanded again, and any text can be written so that it stays.
  REQUIRE(config::expand("<${A}>", lookup) == util::cat('<', text, '>'));
  REQUIRE(config::expand(util::replace_all(text, "${", "$${"), refuse) == text);
}

} // namespace

FUZZ_TARGET(input) {
  check_variables(input);
}
