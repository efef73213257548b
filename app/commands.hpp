// The program's commands. Each returns the exit status.
#pragma once

#include <string>
#include <vector>

namespace kmiso::app {

struct Request {
  std::string config_file;
  std::vector<std::string> overrides;
};

int run(const Request& request);
int check(const Request& request);
int list_problems();
int list_keys();

}  // namespace kmiso::app
