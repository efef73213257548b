// Facts about the machine that this process runs on.
#pragma once

#include <string>

namespace kmiso::host {

std::string name();
std::string processor_name();
std::string architecture();
/// The cores that this process may run on.
int usable_cores();

double total_bytes();
/// What all processes here can still take, within any limit of a scheduler.
double free_bytes();
/// What one process may map.
double process_limit_bytes();

}  // namespace kmiso::host
