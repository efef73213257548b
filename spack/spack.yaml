spack:
  specs:
    # For an NVIDIA GPU: kokkos +cuda +wrapper cuda_arch=90, with your GPU's architecture.
    - kokkos +openmp
    - kokkos-kernels
    - mpi
    - hdf5 +mpi+hl
    - yaml-cpp
    - cli11
    - fmt
    - googletest
    - benchmark
    - cmake@3.25:
    - ninja
    - py-pytest
    - py-h5py
  concretizer:
    unify: true
  view: true
