#include "../scratch_folder.hpp"
#include "support.hpp"

namespace kmiso::test {
namespace {

using testing::HasSubstr;

/// What Kokkos Tools sees while it lives.
struct Audit {
  static inline std::vector<std::string> allocations, kernels, fences;

  Audit() {
    allocations = kernels = fences = {};
    namespace tools = Kokkos::Tools::Experimental;
#if KOKKOS_VERSION >= 30600
    // Kokkos would otherwise add a fence of its own around each kernel for the tool's sake.
    tools::set_request_tool_settings_callback([](std::uint32_t, tools::ToolSettings* settings) {
      settings->requires_global_fencing = false;
    });
    tools::set_begin_fence_callback([](const char* label, std::uint32_t, std::uint64_t*) {
      if (!std::string_view(label).starts_with("Kokkos::Tools")) fences.emplace_back(label);
    });
#endif
    tools::set_allocate_data_callback(
        [](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t bytes) {
          // Kokkos asks CUDA for zero bytes of scratch memory with each launch of teams.
          if (bytes > 0) allocations.emplace_back(label);
        });
    const auto launch = [](const char* label, std::uint32_t, std::uint64_t*) {
      kernels.emplace_back(label);
    };
    tools::set_begin_parallel_for_callback(launch);
    tools::set_begin_parallel_reduce_callback(launch);
  }
  ~Audit() { Kokkos::Tools::Experimental::set_callbacks({}); }
  Audit(const Audit&) = delete;
  Audit& operator=(const Audit&) = delete;
};

KMISO_SCHEME_SUITE(StepsOnRanks);

TEST_P(StepsOnRanks, AllocateNothingAndFenceOnlyForTheTimeStepAndMpi) {
  Simulation<double> simulation =
      start(problem_of(AllTerms{}),
            "domain.periodic.z=false domain.boundary.z=fixed" + cells(12, 12, 12) + scheme(),
            MPI_COMM_WORLD);
  const Audit audit;
  simulation.step();
  simulation.step();
  EXPECT_THAT(Audit::allocations, testing::IsEmpty());
  EXPECT_THAT(Audit::kernels, testing::Contains("kmiso::stage"));
  EXPECT_THAT(Audit::kernels, testing::Each(testing::StartsWith("kmiso::")));
  const bool alone = simulation.block().ranks() == RankLayout{1, 1, 1};
  if (alone) {
    EXPECT_THAT(Audit::kernels, testing::Not(testing::Contains("kmiso::halo::pack")));
  } else {
    std::erase(Audit::fences, "kmiso::halo::before_mpi");
  }
  std::erase(Audit::fences, "kmiso::watch");
  // Kokkos 3.4 does not report fences.
  // A guarded scheme also learns whether its step stands.
  [[maybe_unused]] const std::size_t per_step = std::string_view(GetParam()) == "miso" ? 1 : 2;
  const std::size_t time_step_fences = KOKKOS_VERSION >= 30600 ? 2 * per_step : 0;
  EXPECT_EQ(Audit::fences, std::vector<std::string>(time_step_fences, "kmiso::peak::take"));
}

TEST(ARunOnRanks, LabelsEachKernelAndView) {
  const ScratchFolder folder;
  const Audit audit;
  start(problem_of(AllTerms{}),
        cells(12, 12, 12) + walled +
            "domain.boundary.z=fixed time.max_steps=1 io.enabled=true io.outputs.a.dt=1 "
            "io.outputs.a.mean=x io.save_dir=" +
            (folder / "run").string(),
        MPI_COMM_WORLD)
      .run();
  const auto is_labelled = testing::Each(
      testing::AnyOf(testing::StartsWith("kmiso::"), testing::StartsWith("Kokkos::")));
  EXPECT_THAT(Audit::kernels, testing::AllOf(is_labelled, testing::Contains("kmiso::io::gather")));
  EXPECT_THAT(Audit::allocations, testing::AllOf(is_labelled, testing::Contains("kmiso::state")));
}

KMISO_SUITE_FOR(Steps, "central", "miso", "hlld");

TEST_P(Steps, NeedLessThan320BytesACell) {
  const Simulation<double> simulation = start(problem_of(AllTerms{}), cells(96, 96, 96) + scheme());
  const auto count = static_cast<double>(simulation.state().layout().interior().size());
  EXPECT_LT(simulation.memory_need().fields / count, 320);
}

/// Poisons the cell at x = 0.89 from t = 0.01 on.
struct Poison {
  KOKKOS_FUNCTION Heating<double> operator()(State /*q*/, Position at, double time) const {
    return {time > 0.01 && math::fabs(at.x - 0.89) < 1e-3 ? math::sqrt(-time) : 0};
  }
};

TEST(FailuresOnRanks, ANanEndsAllRanksAndIsNamed) {
  Problem<double> problem = problem_of(Uniform{{.density = 1, .specific_energy = 0.9}});
  problem.add_source("poison", Poison{});
  const std::string message = message_of<RunError>([&] {
    finish(start(problem, "mhd.scheme=miso mhd.cfl_number=0.4" + cells(50), MPI_COMM_WORLD));
  });
  EXPECT_THAT(message,
              testing::ContainsRegex("step 2, .*: [a-z_]+ is -?nan in cell \\(4[0-9], 0, 0\\)"));
}

struct Hole {
  KOKKOS_FUNCTION State operator()(Position at) const {
    return {.density = at.x > 0.9 && at.y > 0.5 ? -2.0 : 1.0, .specific_energy = 1};
  }
};

TEST(FailuresOnRanks, ABadInitialStateIsBadInput) {
  EXPECT_THAT(
      message_of<InputError>([] { start(problem_of(Hole{}), cells(10, 10), MPI_COMM_WORLD); }),
      HasSubstr("density is -2 in cell (9, 5, 0) at (0.95, 0.55, 0.5)"));
}

TEST(Failures, EachFieldIsChecked) {
  for (int c = 0; c < slot::count; ++c) {
    for (const double bad : {std::nan(""), HUGE_VAL}) {
      Slots<double> values = to_slots(State{.density = 1, .specific_energy = 1});
      values[c] = bad;
      EXPECT_THAT(message_of<InputError>(
                      [&] { start(problem_of(Uniform{to_primitive(values)}), cells(4)); }),
                  HasSubstr(field_names[c]));
    }
  }
}

TEST(Simulation, TakesUpAStateThatItsHostChanged) {
  Simulation<double> simulation = start(problem_of(Uniform{{.density = 1, .specific_energy = 0.9}}),
                                        "mhd.scheme=miso" + cells(10));
  Kokkos::deep_copy(simulation.state().view(slot::velocity), 3.0);
  simulation.state_changed();
  simulation.step();
  EXPECT_DOUBLE_EQ(simulation.clock().time(), 0.5 * 0.1 / (1 + 3));
  EXPECT_EQ(Result(simulation).range(slot::velocity), std::pair(3.0, 3.0));
}

TEST(Simulation, RefusesAnotherPrecisionThanItsOwn) {
  EXPECT_THROW(start(problem_of(AllTerms{}), "precision=float" + cells(4)), InputError);
}

}  // namespace
}  // namespace kmiso::test
