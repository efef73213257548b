#include "../scratch_folder.hpp"
#include "support.hpp"

namespace kmiso::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class Real>
bool have_same_bits(const Result<Real>& one, const Result<Real>& other) {
  return largest_difference(
             one, [&](int c, int i, int j, int k) { return other.value(c, i, j, k); }) == 0;
}

/// On a GPU, a stream of its own.
ExecutionSpace own_instance() {
#if KOKKOS_VERSION >= 40000
  if (on_device) return Kokkos::Experimental::partition_space(ExecutionSpace(), std::vector{1})[0];
#endif
  return {};
}

TEST(EmbeddingOnRanks, SimulationsRunSideBySideAndLeaveTheHostAlone) {
  const Communicator world(MPI_COMM_WORLD);
  const Communicator half(world, world.rank() % 2);
  const std::string first_words = cells(16, 12, 8) + "time.max_steps=6";
  const std::string second_words =
      cells(9 + world.rank() % 2, 14) + "time.max_steps=6 mhd.scheme=hlld";
  const Result first_alone = finish(start(problem_of(AllTerms{}), first_words, MPI_COMM_WORLD));
  const Result second_alone =
      finish(start(problem_of<float>(AllTerms{}), second_words, half.handle()));

  int stray = 0;
  MPI_Request any_message = MPI_REQUEST_NULL;
  MPI_Irecv(&stray, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &any_message);
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  Simulation<double> first(configure(input_of(first_words)), problem_of(AllTerms{}), MPI_COMM_WORLD,
                           own_instance());
  Simulation<float> second(configure(input_of(second_words)), problem_of<float>(AllTerms{}),
                           half.handle(), own_instance());
  while (!first.finished()) {
    first.step();
    second.step();
  }
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
  int arrived = 0;
  MPI_Request_get_status(any_message, &arrived, MPI_STATUS_IGNORE);
  EXPECT_EQ(arrived, 0);
  MPI_Cancel(&any_message);
  MPI_Wait(&any_message, MPI_STATUS_IGNORE);
  EXPECT_TRUE(have_same_bits(Result(first), first_alone));
  EXPECT_TRUE(have_same_bits(Result(second), second_alone));
}

TEST(Embedding, AConfigurationInCodeKeepsItsValuesAndTheLastCounts) {
  Input input;
  input.set("grid.i_size", 7)
      .set("grid.i_size", 1e3)
      .set("domain.periodic.x", true)
      .set("eos.gm", 5.0 / 3);
  input.set("time.tend", 1)
      .set("time.dt_output", 0.1F)
      .set("gravity.uniform", {0, -1e-300, 2})
      .set("io.save_dir", "[a]: #b");
  const Config config = configure(input.set("time.tend=2"));
  EXPECT_EQ(config.get<int>("grid.i_size"), 1000);
  EXPECT_EQ(config.get<double>("eos.gm"), 5.0 / 3);
  EXPECT_EQ(config.get<double>("gravity.uniform", 1), -1e-300);
  EXPECT_EQ(config.path("io.save_dir"), "[a]: #b");
  EXPECT_THAT(message_of<InputError>([&] { configure(input.set("grid.i_size", 0.5)); }),
              HasSubstr("must be a whole number"));
}

TEST(Embedding, AdvancesToATimeAndNoFurther) {
  Simulation<double> simulation =
      start(problem_of(AllTerms{}), cells(8) + "time.tend=0.6 time.dt_output=0.3");
  for (const double time : {0.0, 1e-5, 0.123, 0.123}) {
    simulation.advance_to(time);
    EXPECT_EQ(simulation.clock().time(), time);
  }
  simulation.advance_to(3 * 0.1);
  EXPECT_EQ(simulation.clock().time(), 0.3);
  for (const double time : {0.2, 0.7, std::nan("")})
    EXPECT_THROW(simulation.advance_to(time), InputError);
  simulation.advance_to(6 * 0.1);
  EXPECT_TRUE(simulation.finished());
}

TEST(EmbeddingOnRanks, CallbacksKeepTheirSchedulesAcrossARestart) {
  std::vector<double> times;
  std::vector<std::int64_t> steps;
  Problem<double> problem = problem_of(Uniform{{.density = 1, .specific_energy = 1e-6}});
  problem.add_callback({.steps = 2},
                       [&](Simulation<double>& run) { steps.push_back(run.clock().steps()); });
  problem.add_callback({.time = 0.1}, [&](Simulation<double>& run) {
    times.push_back(run.clock().time());
    Kokkos::deep_copy(run.state().view(slot::density), 2 * run.totals().mass);
  });
  const ScratchFolder folder;
  const std::string words = cells(8) + "io.enabled=true io.save_dir=" + (folder / "run").string();
  start(problem, words + " time.tend=0.2", MPI_COMM_WORLD).run();
  EXPECT_EQ(finish(start(problem, words + " time.tend=0.45", MPI_COMM_WORLD)).totals.mass, 32);
  EXPECT_THAT(times, ElementsAre(0, 0.1, 0.2, 0.3, 0.4));
  EXPECT_THAT(steps, ElementsAre(0, 2, 4));
  EXPECT_THROW(problem.add_callback({}, [](Simulation<double>&) {}), InputError);
}

void double_the_mass(Simulation<double>& run) {
  Kokkos::deep_copy(run.state().view(slot::density), 2 * run.totals().mass);
  run.state_changed();
}

TEST(EmbeddingOnRanks, AHostsChangesSurviveAStop) {
  const Problem<double> problem = problem_of(Uniform{{.density = 1, .specific_energy = 1e-6}});
  const ScratchFolder folder;
  const std::string words = cells(8) + "time.dt_output=1 time.tend=6 io.enabled=true io.save_dir=" +
                            (folder / "run").string();
  const auto couple = [&](int steps, bool stops) {
    Simulation<double> run = start(problem, words, MPI_COMM_WORLD);
    for (int n = 1; n <= steps && !run.finished(); ++n) {
      if (stops && n == steps) run.request_stop();
      run.step();
      double_the_mass(run);
    }
    return run.totals().mass;
  };
  EXPECT_EQ(couple(2, true), 4);
  EXPECT_EQ(couple(9, false), 64);

  Simulation<double> again = start(problem, words, MPI_COMM_WORLD);
  EXPECT_THAT(message_of<InputError>([&] { double_the_mass(again); }),
              HasSubstr("its host then set the state"));
  Simulation<double> chosen = start(problem, words + " io.continue=true", MPI_COMM_WORLD);
  EXPECT_EQ(chosen.totals().mass, 64);
  EXPECT_NO_THROW(double_the_mass(chosen));
}

TEST(Embedding, ACallbackCannotGetAnUnphysicalStateSaved) {
  Problem<double> problem = problem_of(AllTerms{});
  problem.add_callback({.steps = 1}, [](Simulation<double>& run) {
    Kokkos::deep_copy(run.state().view(slot::density), -1);
  });
  const ScratchFolder folder;
  Simulation<double> run =
      start(problem, cells(8) + "io.enabled=true io.save_dir=" + (folder / "run").string());
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT(message_of<RunError>([&] { run.step(); }), HasSubstr("density is -1"));
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "run/snapshot.00000000.h5"));
}

struct ShortOnTheRight {
  double dt;
  KOKKOS_FUNCTION double operator()(const State& /*cell*/, Position at) const {
    return at.x > 0.9 ? dt : 1;
  }
};

TEST(EmbeddingOnRanks, TheShortestLimitOfAnyRankSetsTheStep) {
  Problem<double> problem = problem_of(AllTerms{});
  problem.add_step_limit("right", ShortOnTheRight{1e-4});
  problem.add_step_limit("later", [](const MeasureTask<double>& task) {
    return task.time > 0 && task.site.ranks.is_root() ? 1e-5 : HUGE_VAL;
  });
  EXPECT_EQ(finish(start(problem, cells(16) + "time.max_steps=2", MPI_COMM_WORLD)).clock.time(),
            1e-4 + 1e-5);
  problem.add_step_limit("broken", ShortOnTheRight{std::nan("")});
  EXPECT_THAT(message_of<RunError>([&] { start(problem, cells(16), MPI_COMM_WORLD).step(); }),
              HasSubstr("the limit broken is 0"));
}

}  // namespace
}  // namespace kmiso::test
