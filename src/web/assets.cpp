#include "web/assets.hpp"

#include "util/text.hpp"

namespace web {
namespace {

struct Asset {
  std::string_view path;
  std::string_view content;
};

constexpr Asset k_assets[] = {
#include "assets.inc"
};

const char* type_of(std::string_view path) {
  if (path.ends_with(".html"))
    return "text/html; charset=utf-8";
  if (path.ends_with(".css"))
    return "text/css; charset=utf-8";
  return path.ends_with(".js") ? "text/javascript; charset=utf-8" : "image/svg+xml";
}

} // namespace

std::optional<http::Reply> find_asset(std::string_view path) {
  const std::string page = util::cat(path == "/" ? "/index" : path, ".html");
  for (const Asset& asset : k_assets)
    if (asset.path == path || asset.path == page)
      return http::Reply{.type = type_of(asset.path), .body = std::string(asset.content)};
  return std::nullopt;
}

} // namespace web
