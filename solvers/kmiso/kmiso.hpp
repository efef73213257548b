// The one header that a program built on kmiso includes.
#pragma once

#include "kmiso/core/runtime.hpp"
#include "kmiso/core/version.hpp"
#include "kmiso/physics/ideal_gas.hpp"
#include "kmiso/program/program.hpp"
#include "kmiso/simulation/simulation.hpp"
