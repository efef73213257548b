/* The C interface, from a C host that owns MPI and gives each rank a simulation of its own. */
#include <kmiso/kmiso.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static int failures = 0;

static void expect(int holds, int line) {
  if (holds != 0) return;
  fprintf(stderr, "line %d fails; the last error is: %s\n", line, kmiso_last_error());
  ++failures;
}

#define EXPECT(condition) expect(condition, __LINE__)
#define REFUSES(call, text) \
  EXPECT((call) == KMISO_BAD_INPUT && strstr(kmiso_last_error(), text) != NULL)

static void carry_a_wave(kmiso_runtime* runtime, const char* precision) {
  char yaml[400];
  snprintf(yaml, sizeof yaml,
           "{problem.name: uniform, uniform.velocity: [0, 0, 1], eos.gm: 2, precision: %s, grid: "
           "{i_size: 2, k_size: 64}, "
           "domain.periodic: {x: on, z: on}, time: {tend: 1, dt_output: 1}, io.enabled: false}",
           precision);
  kmiso_simulation* gas = NULL;
  EXPECT(kmiso_create(runtime, yaml, &gas) == KMISO_OK);
  int cells[3];
  EXPECT(kmiso_get_block(gas, cells, NULL) == KMISO_OK && cells[0] == 2 && cells[2] == 64);

  const double step = 2 * acos(-1) / 64;
  double density[64][2];
  double energy[64][2];
  for (int k = 0; k < 64; ++k) {
    density[k][0] = density[k][1] = 2 + sin(step * k);
    energy[k][0] = energy[k][1] = 1 / density[k][0];
  }
  EXPECT(kmiso_set_field(gas, "density", density[0], 128) == KMISO_OK);
  EXPECT(kmiso_set_field(gas, "specific_energy", energy[0], 128) == KMISO_OK);
  energy[5][1] = -1;
  REFUSES(kmiso_set_field(gas, "specific_energy", energy[0], 128), "is -1 in cell (1, 0, 5)");
  REFUSES(kmiso_set_field(gas, "density", density[0], 64), "128 values");
  REFUSES(kmiso_get_field(gas, "rho", density[0], 128), "there are density");
  REFUSES(kmiso_get_field(gas, NULL, NULL, 128), "no field");
  REFUSES(kmiso_advance_to(gas, 2), "time.tend is 1");

  double time = 0;
  int finished = 1;
  EXPECT(kmiso_step(gas) == KMISO_OK && kmiso_advance_to(gas, 0.25) == KMISO_OK);
  EXPECT(kmiso_get_clock(gas, &time, NULL, &finished) == KMISO_OK && time == 0.25 && finished == 0);
  EXPECT(kmiso_get_field(gas, "density", density[0], 128) == KMISO_OK);
  for (int k = 0; k < 64; ++k) EXPECT(fabs(density[k][1] - 2 + cos(step * k)) < 2e-3);
  kmiso_destroy(gas);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  kmiso_runtime* runtime = NULL;
  EXPECT(kmiso_runtime_create(MPI_COMM_SELF, &runtime) == KMISO_OK);
  carry_a_wave(runtime, "double");
  carry_a_wave(runtime, "float");

  kmiso_simulation* gas = NULL;
  REFUSES(kmiso_create(runtime, "problem.name: vortex", &gas), "the nearest is");
  REFUSES(kmiso_create_from_file(runtime, "absent.yaml", &gas), "No such file");
  REFUSES(kmiso_create(NULL, "", &gas), "the runtime is null");
  REFUSES(kmiso_step(gas), "the simulation is null");
  EXPECT(kmiso_create(runtime,
                      "{problem.name: hd1d_shock_tube, shock_tube.prr: 0.01, mhd.scheme: miso, "
                      "eos.gm: 1.4, grid.i_size: 128, "
                      "domain.periodic.x: off, time: {tend: 1, dt_output: 1}, io.enabled: false}",
                      &gas) == KMISO_OK);
  kmiso_runtime_destroy(runtime);
  EXPECT(kmiso_advance_to(gas, 1) == KMISO_FAILED && strstr(kmiso_last_error(), "in cell") != NULL);
  kmiso_destroy(gas);
  MPI_Finalize();
  return failures;
}
