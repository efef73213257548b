/* kmiso's C interface. All ranks of a runtime call each function together, unless it says
   otherwise. No exception leaves these functions. */
#ifndef KMISO_KMISO_H
#define KMISO_KMISO_H

#include <mpi.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What the functions return. */
enum { KMISO_OK = 0, KMISO_FAILED = 1, KMISO_BAD_INPUT = 2 };

/* NOLINTBEGIN(modernize-use-using,readability-identifier-naming) */
typedef struct kmiso_runtime kmiso_runtime;
typedef struct kmiso_simulation kmiso_simulation;
/* NOLINTEND(modernize-use-using,readability-identifier-naming) */

/* The message of this thread's latest failure. It holds until the next. */
const char* kmiso_last_error(void);

/* Starts MPI and Kokkos, unless they run already. What it started stops once it and its simulations
   are destroyed, and cannot start again. */
int kmiso_runtime_create(MPI_Comm comm, kmiso_runtime** runtime);
/* The same from a Fortran handle, or from NULL for MPI_COMM_WORLD. */
int kmiso_runtime_create_fortran(const MPI_Fint* comm, kmiso_runtime** runtime);
void kmiso_runtime_destroy(kmiso_runtime* runtime);

/* Sets up a built-in problem from YAML text, or from a file. The result is NULL after a failure. */
int kmiso_create(kmiso_runtime* runtime, const char* yaml, kmiso_simulation** simulation);
int kmiso_create_from_file(kmiso_runtime* runtime, const char* path, kmiso_simulation** simulation);
void kmiso_destroy(kmiso_simulation* simulation);

int kmiso_step(kmiso_simulation* simulation);
/* Lands on this time, unless the run finishes before. */
int kmiso_advance_to(kmiso_simulation* simulation, double time);

/* One rank may call these three alone. A result that is not wanted may be NULL. */
int kmiso_get_clock(const kmiso_simulation* simulation, double* time, int64_t* steps,
                    int* finished);
/* Whether the first state came from an earlier run in io.save_dir. */
int kmiso_get_resumed(const kmiso_simulation* simulation, int* resumed);
/* This rank's cells along x, y and z, and the global index of its first. */
int kmiso_get_block(const kmiso_simulation* simulation, int cells[3], int offset[3]);

/* A field of a snapshot, such as "density", on this rank's cells: `count` doubles in host memory,
   with x fastest. Values that would make the state unphysical are refused, and change nothing. */
int kmiso_get_field(const kmiso_simulation* simulation, const char* name, double* values,
                    int64_t count);
int kmiso_set_field(kmiso_simulation* simulation, const char* name, const double* values,
                    int64_t count);

#ifdef __cplusplus
}
#endif

#endif
